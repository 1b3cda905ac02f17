"""The annex: what the record shows about a validation, as sentences, tables and charts."""
