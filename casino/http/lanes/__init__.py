"""Each kind of request waits in a bounded queue of its own, and runs through Django on that queue's threads."""
