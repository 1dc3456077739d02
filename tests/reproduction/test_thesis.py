from checkouts import checkout, refusal, run
from vistex_archive import build_archive, checksum, serve


def test_thesis_downloads_once_and_sets_the_claims_beside_the_run(tmp_path):
    folder, archive = checkout(tmp_path), build_archive()
    small = ["runs=2", "shard_by=none", "tile=128", "cotraining={ceiling_sets: 2}"]

    def thesis(url):
        source = [f"vistex_source={url}", f"vistex_sha256={checksum(archive)}"]
        return ["thesis", "--config", *small, *source]

    with serve(archive, cut_at=5000) as url:
        assert "cut off" in refusal(folder, *thesis(url))
    assert [file.name for file in (folder / "resources/vistex").iterdir()] == ["download.log"]

    with serve(archive) as url:
        output = run(folder, *thesis(url))
    assert "Open results/vistex/cotraining/report.html" in output
    assert "research" in output
    assert len(list(folder.glob("resources/vistex/*.ppm"))) == 61
    page = (folder / "results/vistex/cotraining/report.html").read_text()
    assert "VisTex, 61 pictures of 512 × 512" in page
    assert page.count('class="verdict') == 12

    # The server is gone, and VisTex is now the default data.
    assert "Nothing to be done" in run(folder, "cotraining", "--config", *small)
