"""The child process that finds what is to be downloaded, and whether this machine can take it."""

import shutil

import msgspec

from venire._judges.llm.local.catalog import DEFAULT_JUDGES, REVISIONS
from venire._judges.llm.local.child import ChildMessage, Reporter, run_child
from venire._judges.llm.local.child_args import DownloadPlan, PlanArgs, PrepareArgs
from venire._judges.llm.local.errors import LoadError
from venire._judges.llm.local.hub import find_files
from venire._judges.llm.local.llama_library import gpu_name
from venire._judges.llm.local.machine import usable_memory_bytes
from venire._judges.llm.local.prepare import ModelPreparation, gigabytes, writing_to

_MOST_WORKING_BYTES = 10**9  # beside a model's weights, for the prompts that it reads
_INSTEAD = "set a vendor key such as OPENAI_API_KEY, or seat an Ollama's models in a config file"


def _plan(args: PlanArgs, report: Reporter) -> None:
    has_gpu = gpu_name() is not None  # first, since it shows a library that is missing
    with writing_to(args.models_dir):
        wanted = [
            PrepareArgs(model=model, files=find_files(model), models_dir=args.models_dir)
            for model in dict.fromkeys(args.absent)
        ]
        preparations = [ModelPreparation(each, report) for each in wanted]
        at_once = _room_on_disk(preparations, args.models_dir)
        total = gigabytes(sum(each.download_bytes for each in preparations))
    if not has_gpu:
        sizes = {each.model: each.model_bytes for each in preparations}
        _check_memory([*args.present_bytes, *(sizes[model] for model in args.absent)])
    defaults = {judge.model for judge in DEFAULT_JUDGES.values()}
    is_default = all(model.identity in defaults for model in args.absent)
    way_out = f". To skip that, {_INSTEAD}" if is_default else ""
    news = [f"{total} GB to download, once, into {args.models_dir}{way_out}"]
    news += [
        f"the hub lacks the pinned revision of {file.repo}, so its main branch is used"
        for file in (each.files[0] for each in wanted)
        if file.revision != REVISIONS.get(file.repo)
    ]
    for line in news:
        report(ChildMessage("milestone", line))
    plan = DownloadPlan(preparations=wanted, at_once=at_once)
    report(ChildMessage("done", msgspec.json.encode(plan).decode()))


def _room_on_disk(preparations: list[ModelPreparation], models_dir: str) -> int:
    """Return how many can be prepared at once: all, or one."""
    free = shutil.disk_usage(models_dir).free
    kept = sum(each.kept_bytes for each in preparations)
    passing = [each.passing_bytes for each in preparations]
    if free < (needed := kept + max(passing)):
        raise LoadError(
            f"The local models need {gigabytes(needed)} GB in {models_dir}, which has "
            f"{gigabytes(free)} GB free. Make room there, or set VENIRE_MODELS_DIR to a folder on "
            "a larger disk."
        )
    return len(preparations) if free >= kept + sum(passing) else 1


def _check_memory(stored_bytes: list[int]) -> None:
    needed = sum(size + min(size // 2, _MOST_WORKING_BYTES) for size in stored_bytes)
    if (usable := usable_memory_bytes()) < needed:
        raise LoadError(
            f"The local models need {gigabytes(needed)} GB of memory, and this machine or "
            f"container has {gigabytes(usable)} GB. Give it more, name a smaller model, {_INSTEAD}."
        )


if __name__ == "__main__":
    run_child(PlanArgs, _plan)
