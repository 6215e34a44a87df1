"""What the browser page asks of symvet, as plain data. The page is in web/, and docs/while-writing.md is its manual.

session   a request, into the events that answer it
cards     steps, faults and answers as HTML, with their spans in the editor
"""
