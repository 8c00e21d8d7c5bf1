import io
import shutil
from zipfile import ZipFile

from accounts.models import AuditEvent
from casino.books import closing
from casino.ops.backups import seals
from casino.ops.backups.backup import back_up
from casino.seals import copies, keys, recovery
from tests.casino.books.history import open_round, tamper
from tests.casino.seals.support import FIRST, SECOND, begin, chain, found, next_day
from tests.support.installations import load


def test_a_backup_brings_its_seals_to_a_folder_with_no_key(
    empty_installation, cast, clock, settings, tmp_path
):
    begin(cast, clock)
    open_round(cast, cast.player, banker="3.00")
    next_day(clock)
    back_up(tmp_path / "backup.zip", print)
    next_day(clock)
    (first, lost), storage = chain(), settings.MEDIA_ROOT
    settings.CASINO_HOME = tmp_path / "new"
    with empty_installation():
        # The storage has lost the first copy, and has one that is later than the backup.
        shutil.copytree(storage, settings.MEDIA_ROOT, ignore=shutil.ignore_patterns(f"{FIRST}.json"))
        assert load(tmp_path / "backup.zip").bets == 1
        assert (chain(), copies.days(), keys.held(), found()) == ([first], [FIRST], [], [])
        assert AuditEvent.objects.get(action="seals_set_aside").before == {str(SECOND): lost.digest}


def test_a_restore_does_not_launder_a_deleted_seal(cast, clock):
    begin(cast, clock)
    next_day(clock)
    tamper("DELETE FROM seals_seal")
    recovery.after_restore({FIRST: copies.read(FIRST)})
    closing.close_due()
    assert found() == [f"Day {FIRST}: was sealed, but its seal is no longer in the database"]


def test_a_key_in_a_backup_comes_back_but_replaces_no_other(db):
    keys.current()
    original = keys.export()
    with ZipFile(io.BytesIO(), "w") as file:
        seals.add(file, with_key=True)
        keys.path().write_text(other := keys.generate())
        seals.put_back(file)
        assert keys.export() == other.encode()
        keys.path().unlink()
        seals.put_back(file)
    assert keys.export() == original
