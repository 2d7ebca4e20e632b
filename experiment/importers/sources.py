"""Tells what each path is, and hands it to its reader."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from experiment.errors import Refusal
from experiment.files.archives import read_archive
from experiment.importers.batch import Batch, Options
from experiment.importers.catalogue import Catalogue
from experiment.importers.packs import PACK, TRIALS, Pack, pack_at, read_pack, unpack
from experiment.importers.tables import TABLE, read_responses


@dataclass(frozen=True)
class Found:
    path: Path
    pack: Pack | None = None


def find_sources(paths: Sequence[Path], scratch: Path) -> Iterator[Found]:
    """The files to read. A zipped pack is unpacked under `scratch`."""
    for number, path in enumerate(dict.fromkeys(paths)):
        if pack := pack_at(path):
            yield Found(path, pack)
        elif path.is_dir():
            raise Refusal(f"{path}: this folder has no {TRIALS}. Name the files in it.")
        elif path.suffix.lower() == ".zip":
            if (pack := unpack(read_archive(path), scratch / f"{number}.zip")) is None:
                raise Refusal(
                    f"{path}: this zip is not one paper pack. Unpack it, and name its files."
                )
            yield Found(path, pack)
        else:
            yield Found(path)


def read_sources(sources: Sequence[Found], options: Options, catalogue: Catalogue) -> Batch:
    batch = Batch()
    for source in sources:
        if source.pack:
            read_pack(source.pack, options, catalogue, batch)
        else:
            read_responses(source.path, options, catalogue, batch)
        batch.formats[str(source.path)] = PACK if source.pack else TABLE
    return batch
