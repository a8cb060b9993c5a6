"""From answers to a page, a table, and a summary for a terminal or a notebook."""

from .report_options import check_report_options
from .write import top_html, top_text, write_report

__all__ = ["check_report_options", "top_html", "top_text", "write_report"]
