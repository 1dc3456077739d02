from selflabel.reports.dropped_sweeps import remove_dropped


def test_only_the_files_of_a_dropped_sweep_go(tmp_path):
    kept = {"answers/new.json", "figures/new.png", "figures/mine.png", "tables/old.xlsx"}
    for name in kept | {"answers/old.json", "figures/old.png", "tables/old.md", "runs/old.csv"}:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    remove_dropped([str(tmp_path / "answers/new.json")], tmp_path)
    assert {str(file.relative_to(tmp_path)) for file in tmp_path.glob("*/*")} == kept
