"""What the user hands over: the data with its segments, and one report in each format."""

from segmentation.exports.data import data_csv, data_xlsx
from segmentation.exports.report import report
from segmentation.exports.workbook import report_xlsx

REPORT_FORMATS = {"xlsx": report_xlsx}

__all__ = ["REPORT_FORMATS", "data_csv", "data_xlsx", "report", "report_xlsx"]
