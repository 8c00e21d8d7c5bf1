"""The back office's pages of revenue and of tax rates."""
