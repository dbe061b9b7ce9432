"""Where a hand-in goes among a student's others. These functions store nothing."""

from dataclasses import replace
from datetime import datetime

from autograde.course.settings import Settings
from autograde.lms.matching import merged
from autograde.record.results import HandIn, Result, SheetTime


def with_hand_in(result: Result, new: HandIn, settings: Settings, force: bool = False) -> Result:
    """The new hand-in goes last, unless it is known to be older and `force` is not set."""
    if not result.hand_ins:
        return replace(result, hand_ins=[new])
    *earlier, last = result.hand_ins
    new = replace(new, origin=merged(last.origin, new.origin))
    if new.digest == last.digest:
        return replace(result, hand_ins=[*earlier, _seen_again(last, new)])
    if force:
        return replace(result, hand_ins=[*earlier, last, new])
    is_superseded = any(old.digest == new.digest for old in earlier)
    if is_superseded and not _is_before(result.time_of(last), new.origin.time, settings):
        return result
    place = _place(result, new, settings)
    return replace(result, hand_ins=[*result.hand_ins[:place], new, *result.hand_ins[place:]])


def with_sheet_time(result: Result, time: SheetTime) -> Result:
    """A sheet states the time of the last hand-in."""
    *earlier, last = result.hand_ins
    return replace(result, hand_ins=[*earlier, replace(last, in_sheet=time)])


def _seen_again(old: HandIn, new: HandIn) -> HandIn:
    """The same files again. A time stays until a new one is given."""
    origin = replace(new.origin, time=new.origin.time or old.origin.time)
    in_sheet = new.in_sheet or (old.in_sheet if origin.time == old.origin.time else None)
    read = new if new.is_readable or not old.is_readable else old
    return replace(read, origin=origin, in_sheet=in_sheet, in_folder=old.in_folder or new.in_folder)


def _place(result: Result, new: HandIn, settings: Settings) -> int:
    """After the last hand-in that is not known to be later than the new one."""
    place = len(result.hand_ins)
    for old in reversed(result.hand_ins):
        is_earlier_attempt = 0 < new.origin.sequence < old.origin.sequence
        if not is_earlier_attempt and not _is_before(new.time, result.time_of(old), settings):
            break
        place -= 1
    return place


def _is_before(a: datetime | None, b: datetime | None, settings: Settings) -> bool:
    return a is not None and b is not None and settings.instant(a) < settings.instant(b)
