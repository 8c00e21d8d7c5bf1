"""What stands between a request and Django: body limits, threads, error answers and live events."""
