import psutil


def alive(processes):
    """Those of the processes that still run. A zombie has ended, though nobody has collected it."""

    def runs(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [process for process in processes if runs(process)]


def family(pid):
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]


def postmaster(cluster_folder):
    return int((cluster_folder / "data/postmaster.pid").read_text().split()[0])
