"""Tables in HTML, which many programs export under the ending .xls."""
