"""The networks that ocr/ runs, and what trains them."""
