import signal
import threading
from pathlib import Path

import pytest

import dexlift

HERE = Path(__file__).parent
SAMPLE = HERE / "../../tests/data/sample.apk"


@pytest.fixture
def vm():
    return dexlift.Vm([HERE / "App.smali"], timeout=20)


@pytest.mark.parametrize("value", [None, True, 7, 1 << 40, 1.5, "é\ud800", b"\x00\xff", [1, ["a", None]]])
def test_values_come_back_as_they_went(vm, value):
    result = vm.call("app.App.same", value)
    assert (result, type(result)) == (value, type(value))


def test_parameters_choose_among_javas_types(vm):
    assert vm.call("java.lang.Float.toString(F)Ljava/lang/String;", 1) == "1.0"
    assert vm.call("java.lang.Character.toUpperCase(C)C", "a") == "A"
    with pytest.raises(TypeError):
        vm.call("app.App.divide", "1", 2)
    with pytest.raises(LookupError, match="divide"):
        vm.call("app.App.missing")


def test_objects_fields_and_reset(vm):
    app = vm.call("app.App.<init>", "first")
    app["name"] = "second"
    vm.set("app.App.count", 3)
    assert (app.class_name, app.call("name"), app["name"], vm.get("app.App.count")) == (
        "app.App",
        "second",
        "second",
        3,
    )
    assert str(app).startswith("app.App@")
    vm.reset()
    assert vm.get("app.App.count") == 0


def test_java_exceptions_become_pythons(vm):
    with pytest.raises(dexlift.JavaException, match="divide by zero") as caught:
        vm.call("app.App.divide", 1, 0, callers=["a.B.f", "c.D.g"])
    assert caught.value.class_name == "java.lang.ArithmeticException"
    assert [frame.split("(")[0] for frame in caught.value.frames] == ["app.App.divide", "a.B.f", "c.D.g"]


def test_a_caught_gap_is_reported(vm):
    assert vm.call("app.App.guardedKey") == -1
    assert "key()I" in vm.gaps[0]
    vm.hook("Lapp/App;->key()I", lambda call: 8)
    assert (vm.call("app.App.guardedKey"), vm.gaps) == (8, [])


def test_a_hook_reaches_code_that_has_inlined_its_method(vm):
    assert vm.call("app.App.sum", 50_000_000) == 150_000_000

    def doubled(call):
        call.arguments[0] *= 2
        return call.proceed()

    vm.hook("app.App.divide", doubled)
    assert vm.call("app.App.sum", 10) == 60


def test_a_hook_can_call_back_in(vm):
    vm.hook("app.App.divide", lambda call: call.proceed() + 1)
    vm.hook("app.App.key", lambda call: vm.call("app.App.sum", 2))
    assert vm.call("app.App.guardedKey") == 8


def test_what_a_hook_raises(vm):
    def raising(error):
        def hook(call):
            raise error

        return hook

    vm.hook("app.App.key", raising(dexlift.JavaException("java.lang.IllegalStateException", "no")))
    assert vm.call("app.App.guardedKey") == -1
    vm.hook("app.App.key", raising(ZeroDivisionError()))
    with pytest.raises(ZeroDivisionError):
        vm.call("app.App.guardedKey")
    assert vm.call("app.App.divide", 4, 2) == 2


def test_a_call_cannot_be_used_after_its_hook(vm):
    calls = []
    vm.hook("app.App.key", lambda call: calls.append(call) or 1)
    vm.call("app.App.guardedKey")
    with pytest.raises(RuntimeError, match="ended"):
        calls[0].proceed()


def test_timeout():
    with pytest.raises(TimeoutError):
        dexlift.Vm([HERE / "App.smali"], timeout=0.05).call("app.App.spin")


def test_ctrl_c_ends_a_call(vm):
    # A shell starts a background job with this signal ignored, and Python then installs no handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer is a Python thread, so it runs only if the call has released the interpreter's lock.
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        vm.call("app.App.spin")
    assert vm.call("app.App.divide", 4, 2) == 2


def test_strings():
    vm = dexlift.Vm([SAMPLE], timeout=20)
    assert {"xor-1", "aes7", "pkg", "stage2-1"} <= {site.value for site in vm.strings()}
    assert vm.context().call("getPackageName") == "com.example.sample"


def test_the_manuals_example(monkeypatch):
    monkeypatch.chdir(HERE / "../..")
    exec(Path("docs/python.md").read_text().split("```python")[1].split("```")[0])
