"""Steps, pictures and the report as MCP resources, and recipes as prompts."""

import json

import pytest
from harness import Mcp, image


def read(mcp, uri):
    [content] = mcp.request("resources/read", uri=uri)["contents"]
    return content


@pytest.mark.core
def test_step_its_picture_and_the_report_are_listed_and_read(mcp, wire):
    step = wire.run("Show(Sphere())", title="Ball", screenshot=True)["entry_id"]
    report, entry, picture = [resource["uri"] for resource in mcp.request("resources/list")["resources"]]
    assert "Ball" in read(mcp, report)["text"]
    assert json.loads(read(mcp, entry)["text"])["id"] == step
    assert image({"data": read(mcp, picture)["blob"]}).width > 100


@pytest.mark.parametrize("uri", ["paraview://steps/999999", "paraview://steps/1/../2", "paraview://steps/", "report"])
def test_missing_resource_is_an_error(mcp, uri):
    assert mcp.respond("resources/read", uri=uri)["error"]["code"] == -32002


def test_lists_are_empty_before_anything_is_recorded(home):
    with Mcp(home) as mcp:
        assert mcp.request("resources/list") | mcp.request("prompts/list") == {"resources": [], "prompts": []}
    assert not home.exists()


@pytest.mark.core
def test_recipe_is_a_prompt_whose_call_runs(paraview, mcp, wire):
    parameters = [{"name": "radius", "kind": "value", "default": 1}]
    paraview.by_hand(f"bridge.call('save_recipe', name='Orb', code='Sphere(Radius=radius)', parameters={parameters})")
    [prompt] = [prompt for prompt in mcp.request("prompts/list")["prompts"] if prompt["name"] == "Orb"]
    assert prompt["arguments"] == [{"name": "radius", "description": "Default: 1", "required": False}]
    text = mcp.request("prompts/get", name="Orb", arguments={"radius": "2.5"})["messages"][0]["content"]["text"]
    mcp.text("run_recipe", **json.loads(text[text.index("{") :]))
    paraview.by_hand("bridge.call('delete_recipe', name='Orb')")
    assert wire.value("FindSource('Sphere1').Radius") == "2.5"
