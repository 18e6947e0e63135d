"""What a query finds, and in which order."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memvet.host.places import Where, find_places
from memvet.search.ranking import Query, search
from memvet.search.sources import list_sources
from tests.support.folders import harness_folder, memory, write

BODIES = {
    "forms": "We migrated the databases after the deployment.",
    "camel": "Call fetchUserProfile through the HTTPServer.",
    "snake": "Set max_retry_count in config/worker.toml.",
    "product": "Orders live in PostgreSQL, stored with their timezone.",
    "accents": "Le café de São Paulo, Straße, Łódź.",
    "decomposed": unicodedata.normalize("NFD", "Naïve résumé."),
    "chinese": "我们决定使用数据库来保存订单。",
    "japanese": "デプロイは金曜日にしないでください。",
    "korean": "배포는 금요일에 하지 않습니다.",
    "thai": "ห้ามลบฐานข้อมูลเด็ดขาด",
    "hindi": "यह परियोजना महत्वपूर्ण है",
    "russian": "Настройки серверов лежат в облаке.",
    "cpp": "The engine is C++.",
    "plain-c": "The driver is C.",
    "symbols": "Write arrows as => and ship with 🚀.",
    "operators": "Stay NEAR the shore.",
    "filler": "To be or not to be.",
}


def finder(home, files):
    write(harness_folder(home), files)
    places = find_places(Where(home=str(home)))
    sources = list_sources([str(places.memory_dir)], {}, confined=False)
    return lambda text: search(Query(text, 5), sources, lambda *_: True, f"{places.cache_dir}/search-all.sqlite").hits


@pytest.fixture(scope="module")
def find(tmp_path_factory):
    files = {f"{number}.md": memory(f"n{number}", body) for number, body in enumerate(BODIES.values())}
    return finder(tmp_path_factory.mktemp("home"), files)


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("When did we migrate the database?", "forms"),
        ("deploying", "forms"),
        ("fetchUserProfile", "camel"),
        ("FETCHUSERPROFILE", "camel"),
        ("fetch_user_profile()", "camel"),
        ("profiles", "camel"),
        ("server", "camel"),
        ("maxRetryCount", "snake"),
        ("retries", "snake"),
        ("worker.toml", "snake"),
        ("postgres", "product"),
        ("time zone", "product"),
        ("cafe", "accents"),
        ("SÃO", "accents"),
        ("strasse", "accents"),
        ("lodz", "accents"),
        ("résumé", "decomposed"),
        ("订单", "chinese"),
        ("库", "chinese"),
        ("订单保存在哪里？", "chinese"),
        ("デプロイ", "japanese"),
        ("ﾃﾞﾌﾟﾛｲ", "japanese"),
        ("배포", "korean"),
        ("ฐานข้อมูล", "thai"),
        ("परियोजना", "hindi"),
        ("настройка сервера", "russian"),
        ("c++", "cpp"),
        ("=>", "symbols"),
        ("🚀", "symbols"),
        ("NEAR(", "operators"),
        ('title:"shore* AND', "operators"),
        ("to be", "filler"),
    ],
)
def test_the_best_hit_and_its_snippet(find, query, wanted):
    best = find(query)[0]
    assert (best.snippet, best.line) == (BODIES[wanted], 8)


@pytest.mark.parametrize("query", ["zebra", "what is the zebra", "created", "%", "*", '"', "\udcff", "\0"])
def test_nothing_matches(find, query):
    assert find(query) == []


@given(st.text(st.characters() | st.sampled_from("\"*^:(){}-+ '\udc80")))
def test_any_text_around_a_word_is_only_text(find, noise):
    assert BODIES["snake"] in [hit.snippet for hit in find(f"{noise} max_retry_count {noise}")]


def test_a_pasted_page_is_a_query(find):
    assert find(" ".join(f"word{number}" for number in range(3000)) + " shore")[0].snippet == BODIES["operators"]


def test_order(home):
    others = {f"other{number}.md": memory(f"other {number}") for number in range(9)}
    find = finder(
        home,
        others
        | {
            "a.md": memory("Lunch", "Somebody mentioned billing."),
            "b.md": memory("Billing", "Monthly."),
            "c.md": memory("Apart", "Count each retry."),
            "d.md": memory("Whole", "The retry_count."),
            "e.md": memory("Twin", created="2026-01-01"),
            "f.md": memory("Twin", created="2027-01-01"),
            "invoice_run.md": memory("Named", cites="[src/ledger.py]"),
        },
    )
    assert [hit.path for hit in find("billing")] == ["b.md", "a.md"]
    assert [hit.path for hit in find("retry_count")] == ["d.md", "c.md"]
    assert [hit.path for hit in find("twin")] == ["f.md", "e.md"]
    assert [hit.path for hit in find("invoices") + find("ledger")] == ["invoice_run.md"] * 2


def test_the_snippet_is_the_part_of_a_long_line_that_matches(home):
    body = "Needle alone.\n\n" + "hay " * 500 + "needle and thread " + "hay " * 500
    [hit] = finder(home, {"a.md": memory("a", body)})("needle thread")
    assert "needle and thread" in hit.snippet
    assert (hit.line, hit.snippet[0], hit.snippet[-1]) == (10, "…", "…")
    assert len(hit.snippet) <= 202
