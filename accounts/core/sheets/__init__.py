"""Opening the text files and workbooks that people save, whatever is in them."""
