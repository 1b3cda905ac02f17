"""Items, labels, codeframes and answers from the files that people have."""
