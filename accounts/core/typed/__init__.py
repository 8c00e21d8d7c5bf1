"""Reading numbers and amounts as people type them."""
