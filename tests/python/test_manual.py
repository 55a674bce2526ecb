"""Every example of the README and the manual. docs/development.md says what each kind of block means."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BUILD = Path(shutil.which("tilebound")).parents[1]
# What the examples in C++ leave to the reader.
GIVEN = """
#include <cassert>
#include <iostream>
#include <tilebound/tilebound.hpp>
const auto spec = tilebound::load({"arch.yaml", "prob.yaml", "map.yaml"});
struct MyEstimator : tilebound::Estimator {
    std::optional<tilebound::Estimate> estimate(const tilebound::EstimateQuery&) const override { return {}; }
};
double my_simulator(const tilebound::Spec& spec, const tilebound::Mapping& mapping) {
    return tilebound::simulate(spec, mapping).result.cycles + 7;
}
void prepare_next_batch() {}
"""


def blocks(page):
    """The words of each fence, and its text."""
    block = r"^```([^\n]*)\n(.*?)^```$|^<!-- run: (.*?) -->$"
    for fence, text, hidden in re.findall(block, page.read_text(), re.M | re.S):
        yield (["sh"], hidden) if hidden else (fence.split(), text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_page_does_what_it_says(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "build").symlink_to(BUILD)
    monkeypatch.chdir(tmp_path)
    commands = "".join(text for fence, text in blocks(page) if fence == ["sh"])
    names, output = {}, ""
    for fence, text in blocks(page):
        if fence == ["sh"]:
            done = subprocess.run(["bash", "-ec", text], capture_output=True, text=True, check=False)
            assert done.returncode == 0, text + done.stderr
            output = done.stdout
        elif fence == ["sh", "setup"]:
            assert not re.search("^(tilebound|model|mapper) ", text, re.M)
        elif fence == ["python"]:
            exec(text, names)
        elif fence == ["text"]:
            assert text in output
        elif fence == ["json"]:
            json.loads(text)
        elif fence != ["cpp"]:
            _, name = fence
            assert name in commands
            with open(name, "a", encoding="utf-8") as file:
                file.write(text)


def test_the_examples_in_cpp_compile_and_run(conv1d):
    examples = [text for page in PAGES for fence, text in blocks(page) if fence == ["cpp"]]
    Path("manual.cpp").write_text(GIVEN + "int main() {\n" + "".join(f"{{\n{text}}}\n" for text in examples) + "}\n")
    shutil.copy(ROOT / "examples/plug_ins/prices.csv", ".")
    Path("CMakeLists.txt").write_text("""cmake_minimum_required(VERSION 3.25)
        project(manual CXX)
        find_package(tilebound REQUIRED)
        add_executable(manual manual.cpp)
        target_link_libraries(manual tilebound::tilebound)""")
    for step in (["cmake", "--install", BUILD, "--prefix", "prefix"],
                 ["cmake", "-B", "made", "-DCMAKE_PREFIX_PATH=prefix"], ["cmake", "--build", "made"], ["made/manual"]):
        subprocess.run(step, check=True)
    assert examples


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"^```.*?^```$|`[^`\n]*`", "", page.read_text(), flags=re.M | re.S)
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings], link
    assert page.name == "README.md" or f"(docs/{page.name})" in PAGES[0].read_text()


def test_every_command_has_an_example_in_its_help_and_every_option_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES)
    listing = subprocess.run(["tilebound", "--help"], capture_output=True, text=True, check=True).stdout
    commands = re.findall(r"^  ([a-z]+)  ", listing.lower().split("subcommands:")[1], re.M)
    assert "sweep" in commands
    for command in commands:
        text = subprocess.run(["tilebound", command, "--help"], capture_output=True, text=True, check=True).stdout
        assert re.search(f"^Examples?:{os.linesep} *tilebound {command} ", text, re.M)
        assert [option for option in re.findall("^(?: {2}| {8})(--[a-z-]+)", text, re.M) if option not in manual] == []
