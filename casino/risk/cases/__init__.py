"""What people do with alerts, and who may know of each."""
