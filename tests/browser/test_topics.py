import time

from playwright.sync_api import expect

SMALL = "topics?example=crp&population=10&generations=4&words=20"


def test_the_ctm_ga_plays_to_a_motif_with_a_verdict(visit):
    user = visit("topics?example=crp").sees("Generation 0: 50 individuals").play_to_end()
    user.sees("Stopped after 40 generations").sees("significant")
    assert "relative perplexity (training)" in user.picture("curve")


def test_a_generation_is_stepped_through_and_its_link_gives_the_same_picture(visit):
    user = visit(SMALL)
    for phase in ("selection", "crossover", "mutation"):
        user.click("Step").sees(f"Generation 1, {phase}")
    again = visit(user.address).sees("Generation 1, mutation").settle()
    assert "cut after word" in user.picture("breeding")
    assert again.picture("breeding") == user.picture("breeding")


def test_every_view_of_an_individual_opens(visit):
    user = visit(f"{SMALL}&step=3&view=inside&held_out=true").sees("relative perplexity (held out)")
    assert "ce1cg" in user.picture("documents")
    user.tab("Count table").sees("all that the topic model sees")
    user.tab("Topics").sees("Topic 3")
    user.tab("Mixes and correlations").sees("Which topics rise together")
    assert user.query["inside"] == "mixes"
    user.choose("Diversity").sees("The words that have spread furthest")
    user.choose("Did evolution help?").sees("put through the same refinement")
    user.choose("Zoom into the curve").page.get_by_test_id("stPlotlyChart").wait_for()


def test_raw_perplexity_is_labelled(visit):
    user = visit(f"{SMALL}&fitness=raw&step=99").sees("no sign of success")
    assert "raw perplexity (training)" in user.picture("curve")


def test_the_papers_preset_waits_for_play_and_can_be_paused(visit):
    user = visit("topics?example=crp").choose("As in the paper").sees("This run will take")
    user.button("Play").click()
    user.page.get_by_role("progressbar").wait_for()
    user.click("Pause").button("Play").wait_for()
    paused = user.address
    time.sleep(1)
    assert user.address == paused
    expect(user.button("Play")).to_be_visible()


def test_an_impossible_setting_gives_a_message(visit):
    visit("topics?example=tatata&words=2000").sees("over-represented words turned up")


def test_the_statistical_ga_shows_its_funnel_and_its_threshold_can_be_moved(visit):
    user = visit("topics?example=crp&method=stat-ga&stat.generations=30").play_to_end()
    assert "4. Motifs reported" in user.picture("funnel")
    user.choose("Clusters").sees("Compare size with perplexity")
    user.fill("Perplexity threshold", 1).sees("no motif is reported")
    user.choose("CTM GA").sees("Generation 0")
