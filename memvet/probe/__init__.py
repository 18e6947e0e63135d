"""Read-only questions about a host.

These modules are sent to other hosts as source, so they use only the standard library of Python 3.8 and each other.
Their public functions take and return what JSON can carry. Bytes that are not UTF-8 travel as lone surrogates.
"""
