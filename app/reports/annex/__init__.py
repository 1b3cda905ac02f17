"""The report as a document: one outline of plain blocks, written out as Markdown or as HTML."""
