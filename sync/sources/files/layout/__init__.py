"""Recovers what a PDF does not state.

PDFium places the characters, since pdfminer's parser is too slow for the time that a file is given.
pdfplumber finds words and ruled cells, and pdfminer text boxes and their order.
"""
