"""Runs in a plain pvpython: which texts of a task are replaced for other cases."""

import os
import pathlib

from paraview_post.study import literals


def for_any_case(code, like="runs/run_07", working_folder="."):
    for file in ("runs/run_07/mesh.stl", "runs/a1.vtu", "runs/sim-1_out.e"):
        pathlib.Path(file).parent.mkdir(parents=True, exist_ok=True)
        pathlib.Path(file).touch()
    like, working_folder, shared = map(os.path.abspath, (like, working_folder, "runs/run_07/mesh.stl"))
    original = {"like": like, "working_folder": working_folder, "shared": [shared], "variable": "CASE"}
    return literals.for_any_case(code, original, 2, 4)


def check_originals_folder_is_replaced_and_the_layout_stays():
    assert for_any_case("é  =  open('runs/run_07/U.json')  # U") == "é  =  open(f'{CASE}/U.json')  # U"


def check_folder_whose_name_only_starts_alike_and_a_shared_file_stay():
    assert for_any_case(code := "['runs/run_070/U.json', 'runs/run_07/mesh.stl']") == code


def check_keys_and_labels_stay_even_beside_the_case():
    code = "speeds = {'run_07': 2}; speeds['run_07']; print('Lift of run_07'); plot(label='run_07')"
    assert for_any_case(code, working_folder="runs") == code
    assert for_any_case("post.open('run_07')", working_folder="runs") == "post.open(f'{CASE}')"


def check_braces_stay_text_and_fields_stay_fields():
    assert for_any_case("'runs/run_07/{x}', f'runs/run_07/{x}.vtu'") == "f'{CASE}/{{x}}', f'{CASE}/{x}.vtu'"


def check_side_file_follows_the_case_that_it_is_named_after():
    assert for_any_case("'runs/a1.json'", "runs/a1.vtu") == "f'{CASE.parent}/{CASE.stem}.json'"
    path = eval(for_any_case("'runs/sim-1.i'", "runs/sim-1_out.e"), {"CASE": pathlib.Path("x/sim-2_out.e")})
    assert path == "x/sim-2.i"


def check_code_of_a_failed_step_is_rewritten_too():
    code = for_any_case("replay.attempt(\"open('runs/run_07/a')\\nboom\", globals())")
    assert code == "replay.attempt(\"open(f'{CASE}/a')\\nboom\", globals())"


def check_only_the_results_time_and_the_last_are_chosen():
    code = for_any_case("s.AnimationTime = 2; measure(time=4); s.AnimationTime = 3; x = 2")
    assert (
        code
        == "s.AnimationTime = chosen_time(2); measure(time=chosen_time(4, is_last=True)); s.AnimationTime = 3; x = 2"
    )
