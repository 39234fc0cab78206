import json

JASPAR = b">first\nA [9 0]\nC [0 9]\nG [0 0]\nT [0 0]\n>second\nA [9 9 9]\nC [0 0 0]\nG [0 0 0]\nT [0 0 0]\n"
HOSTILE = "![x](http://127.0.0.1:9/x)"


def finished_run(visit, example="crp"):
    return visit(f"em?example={example}&speed=inf").play_to_end()


def upload(user, name, content):
    user.main.locator("input[type=file]").first.set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": content}
    )
    return user.settle()


def test_looks_like_lines_up_the_matches_of_one_taxon(visit):
    user = finished_run(visit).tab("Looks like").sees("similarity")
    user.select("Factors of", "Fungi").sees("fungi")
    assert user.picture("likeness").count("fungi") == 5


def test_a_protein_is_not_looked_up(visit):
    finished_run(visit, "hth").tab("Looks like").sees("this protein motif is not looked up")


def test_a_typed_word_is_found_in_pasted_sequences(visit):
    user = finished_run(visit).tab("Scan").sees("where chance would give")
    user.choose("A word").fill("Word", "TTGA?").sees("no IUPAC code")
    user.fill("Word", "TTGAC").choose("Paste others")
    user.main.locator("textarea").fill(f">{HOSTILE}\nAAGTCAAGG")
    user.click("Scan these").sees("1 hit with")
    assert user.download("BED").decode().split()[:3] == [HOSTILE, "2", "7"]
    user.main.locator("textarea").fill("Dear Anna, here they are.")
    user.click("Scan these").sees("reads as words").sees("1 hit with")
    assert "TTGAC" not in user.address


def test_an_uploaded_motif_outlives_the_tab(visit):
    user = finished_run(visit).tab("Scan").choose("A motif file")
    upload(user, "bad.txt", b"no motif here").sees("This is no motif")
    upload(user, f"{HOSTILE}.jaspar", JASPAR).select("Motif in", "2. second")
    user.tab("Matrix").tab("Scan").sees("where chance would give")
    (motif,) = json.loads(user.download("JSON"))["motifs"]
    assert motif["name"] == "second" and {site["letters"] for site in motif["sites"]} == {"AAA"}


def test_the_html_report_opens_offline(visit, browser, tmp_path):
    path = tmp_path / "report.html"
    path.write_bytes(finished_run(visit).tab("Download").download("HTML report"))
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    with page.expect_download() as download:
        page.get_by_role("link", name="sequences.fasta").click()
    assert download.value.path().read_text().count(">") == 18
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
    page.close()
