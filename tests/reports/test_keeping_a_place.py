"""A reader keeps their place, and finds what they search for."""

from report_inputs import clusters, comparison, many_clusters, many_rankings


def is_in_view(page, selector):
    box = page.locator(selector).first.bounding_box()
    return -1 <= box["y"] < page.viewport_size["height"]


def reloaded(page):
    page.reload()
    page.wait_for_selector("body[data-ready]")
    return page


def test_back_returns_from_the_evidence_to_the_row(opened, rows):
    page = opened(many_clusters())
    page.fill("#pairs input", "t47")
    page.click("#pairs td button")
    assert is_in_view(page, "#detail")
    page.go_back()
    page.wait_for_selector("#pairs :focus")
    assert is_in_view(page, "#pairs [aria-current]")
    assert rows(page, "pairs")[0][0] == "47"


def test_a_link_to_a_cluster_survives_a_reload(opened):
    page = opened(comparison())
    page.select_option("#set select", "vague")
    page.select_option("#cluster select", index=1)
    assert page.url.endswith("#set=vague&cluster=1&topic=Tea")
    assert reloaded(page).inner_text("#first .labels") == "leaf"
    assert is_in_view(page, "#detail")

    page = opened(clusters())
    page.select_option("#set select", "swapped")
    page.select_option("#cluster select", "2: soil")
    assert reloaded(page).inner_text("#about h3").startswith("2: soil")


def test_a_link_to_an_item_or_a_group_survives_a_reload(opened):
    page = opened(many_rankings(2, group="doc"))
    page.fill("#items input", "item 123x")
    page.press("#items input", "Enter")
    assert reloaded(page).inner_text("#item").startswith("item 123x in doc4")
    page.fill("#groups input", "doc7 measure00")
    page.press("#groups input", "Enter")
    assert reloaded(page).inner_text("#item") == "doc7, in the order of measure00"


def test_changing_the_set_keeps_the_cluster(opened):
    page = opened(comparison())
    page.select_option("#cluster select", index=1)
    page.select_option("#set select", "vague")
    assert page.inner_text("#first .labels") == "leaf"
    page = opened(clusters())
    page.select_option("#cluster select", index=3)
    page.select_option("#set select", "swapped")
    assert page.inner_text("#about h3").startswith("3: bike")


def test_a_search_of_the_cases_offers_the_match_in_the_full_table(opened, rows):
    page = opened(result := many_clusters())
    page.fill("#cases input", word := result.labels["7"].descriptive[0])
    assert page.inner_text("#cases [role=status]") == "No row matches."
    page.click("#cases .offer")
    assert "7" in [row[0] for row in rows(page, "pairs")]
    assert page.input_value("#pairs input") == word
    page.fill("#cases input", f"T8 {result.labels['8'].descriptive[0]}")
    page.press("#cases input", "Enter")
    assert "Cluster 8 " in page.inner_text("#summary")


def test_a_groups_row_opens_its_items(opened, rows):
    page = opened(many_rankings(2, group="doc"))
    group, ranking, *_ = rows(page, "groups")[1]
    page.click("#groups tbody tr:nth-child(2)")
    page.click("#item-ranks >> text=Show all 30")
    column = page.locator("#item-ranks th").all_inner_texts().index(ranking)
    assert [(row[1], row[column]) for row in rows(page, "item-ranks")] == [
        (group, str(rank)) for rank in range(1, 31)
    ]


def test_a_wide_tables_headings_and_first_column_stay_in_view(opened):
    page = opened(many_rankings(), width=800)
    page.click("#items >> text=Show 500 more")
    frame = page.locator("#items .frame")
    frame.evaluate("frame => { frame.scrollIntoView(); frame.scrollTo(600, 3000); }")
    box = frame.bounding_box()
    heading = page.locator("#items th").last.bounding_box()
    first = page.locator("#items tbody tr:nth-child(100) td").first.bounding_box()
    assert frame.evaluate("frame => frame.scrollLeft") == 600
    assert abs(heading["y"] - box["y"]) < 3
    assert abs(first["x"] - box["x"]) < 3


def test_the_maps_readout_stays_in_view(opened):
    page = opened(many_clusters())
    page.locator("#map figure > svg").evaluate("map => map.scrollIntoView(false)")
    assert is_in_view(page, "#map .readout")
