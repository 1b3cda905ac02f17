"""Tables as a terminal shows them."""

from blindpair.display import Table, as_text

TABLE = Table(
    ["Code", "Items", "Why"], [["太贵", 12000, "far too dear for what it is"], ["fees", 3, ""]], ["Items"]
)


def test_columns_line_up_whatever_the_script_and_numbers_stand_to_the_right():
    assert as_text([TABLE]).splitlines() == [
        "Code   Items  Why",
        "─" * 41,
        "太贵  12,000  far too dear for what it is",
        "fees       3",
    ]


def test_on_a_narrow_screen_the_longest_text_is_wrapped_and_no_number_is():
    assert as_text([TABLE], 28).splitlines()[1:] == [
        "─" * 28,
        "太贵  12,000  far too dear",
        "              for what it is",
        "fees       3",
    ]
    assert "12,000" in as_text([TABLE], 5)
