import json

TRUE = 'paper.theorem("Lemma 1").states(x**2 + y**2, ">=", 2 * x * y)'
FALSE = 'paper.theorem("Lemma 1").states(x**2 + y**2, ">=", 3 * x * y)'


def test_stored_certificates_replay(call, proof):
    status, output, _ = call("check", proof(TRUE), "--json", "--certificates", "out")
    assert (status, json.loads(output)["steps"][0]["verdict"]) == (0, "proved")
    status, output, _ = call("replay", "out", "--show")
    assert status == 0
    assert "then  x^2 + y^2 >= 2 * x * y" in output
    assert "Steps rechecked in full: 1 of 1" in output
    assert "only labels" in output


def test_no_certificate_outlives_its_step(call, proof, tmp_path):
    call("check", proof(TRUE), "--certificates", "out")
    assert call("check", proof(FALSE, name="changed.py"), "--certificates", "out")[0] == 1
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["certificates.json"]
    status, output, _ = call("replay", "out")
    assert status == 3
    assert "Lemma 1, statement: refuted, so there is no certificate" in output


def test_a_file_of_someone_elses_is_left_alone(call, proof, tmp_path):
    (tmp_path / "certificates.json").write_text("mine")
    status, _, errors = call("check", proof(TRUE), "--certificates", ".")
    assert (status, (tmp_path / "certificates.json").read_text()) == (2, "mine")
    assert "was not written by symvet" in errors
    status, _, errors = call("replay", ".")
    assert status == 2
    assert "it is not JSON" in errors
    assert call("check", proof(TRUE), "--certificates", ".", "--force")[0] == 0
    assert call("replay", ".")[0] == 0


def test_the_lean_export_does_not_claim_that_lean_ran(call, proof, tmp_path):
    status, output, _ = call("report", proof(TRUE), "-o", "out", "--lean")
    assert status == 0
    assert "Steps stated in full: 1 of 1. Lean has not been run" in output
    assert "x^(2 : Nat) + y^(2 : Nat) ≥ 2 * x * y := by" in (tmp_path / "out" / "Steps.lean").read_text(
        encoding="utf-8"
    )
    assert call("report", "proof.py", "-o", "out", "--lean", "--check")[0] == 0
    (tmp_path / "out" / "Steps.lean").write_text("mine")
    assert call("report", "proof.py", "-o", "out", "--lean", "--check")[0] == 1
    assert call("report", "proof.py", "-o", "out", "--lean")[0] == 2
