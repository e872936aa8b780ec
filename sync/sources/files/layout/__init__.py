"""Recovers what a PDF does not state: columns, tables, margins and paragraphs.

PDFium places the words, and pdfplumber finds the cells between ruled lines. pdfplumber's own parser
is too slow for the time that a file is given.
"""
