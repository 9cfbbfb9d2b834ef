"""The examiner's own work on pages: marks, measurements, figures and charts."""
