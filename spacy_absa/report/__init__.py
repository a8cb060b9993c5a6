"""From results to a summary and one HTML page."""

from ..findings.scope import check_report_options
from .write import top_html, top_text, write_report

__all__ = ["check_report_options", "top_html", "top_text", "write_report"]
