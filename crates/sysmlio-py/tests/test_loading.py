"""`load` and `iter_elements`: the kinds of source, bad input, and streamed elements."""

import gzip
import io
import json
import os
import pickle

import pytest

import sysmlio


def test_every_kind_of_source_gives_the_same_elements(drone_path):
    data = drone_path.read_bytes()
    sources = [
        lambda: drone_path,
        lambda: str(drone_path),
        lambda: data,
        lambda: bytearray(data),
        lambda: memoryview(data),
        lambda: gzip.compress(data),
        lambda: io.BytesIO(data),
        lambda: gzip.GzipFile(fileobj=io.BytesIO(gzip.compress(data))),
    ]
    for source in sources:
        assert [element.to_dict() for element in sysmlio.load(source())] == json.loads(data)
        assert [element.to_dict() for element in sysmlio.iter_elements(source())] == json.loads(data)


def test_several_sources_make_one_linked_model(drone, drone_path):
    elements = json.loads(drone_path.read_bytes())
    first, second = (json.dumps(part).encode() for part in (elements[100:], elements[:100]))
    assert not sysmlio.diff(drone, sysmlio.load(first, second))
    assert sysmlio.load([first, io.BytesIO(second)]).find("SurveyDrone::fieldUnit").name == "fieldUnit"


def stream_to_the_end(source, **keywords):
    return list(sysmlio.iter_elements(source, **keywords))


@pytest.mark.parametrize("read", [sysmlio.load, stream_to_the_end])
class TestBadInput:
    def test_an_error_carries_its_place(self, read, tmp_path):
        path = tmp_path / "bad.json"
        path.write_bytes(b'[\n{"@id": "a", "@type": "Package", "declaredName": tru}]')
        with path.open("rb") as file:
            for source in (path, file):
                with pytest.raises(ValueError, match=r"bad\.json: .* at line 2, column") as caught:
                    read(source)
                error = pickle.loads(pickle.dumps(caught.value))
                assert isinstance(error, sysmlio.ReadError)
                assert (error.kind, error.input, error.line) == ("syntax", str(path), 2)
                assert (error.element, error.property, error.offset) == ("a", "declaredName", error.column + 1)

    @pytest.mark.parametrize(
        ("data", "limits", "kind"),
        [
            (b"", {}, "not-a-model"),
            (b"Dear colleague,", {}, "not-a-model"),
            (b'[{"@id": "a"}', {}, "truncated"),
            (b'[{"@id": "a"}, {"@id": "b"}]', {"max_elements": 1}, "limit"),
            (b'[{"@id": "a", "x": [[[1]]]}]', {"max_depth": 3}, "limit"),
            (b'[{"@id": "abcdefghijklmnop"}]', {"max_element_bytes": 8}, "limit"),
        ],
    )
    def test_each_fault_has_its_kind(self, read, data, limits, kind):
        with pytest.raises(sysmlio.ReadError) as caught:
            read(data, **limits)
        assert caught.value.kind == kind

    def test_a_missing_file_raises_what_open_raises(self, read, tmp_path):
        with pytest.raises(FileNotFoundError) as caught:
            read(tmp_path / "none.json")
        assert (caught.value.errno, caught.value.filename) == (2, str(tmp_path / "none.json"))
        with pytest.raises(FileNotFoundError) as from_open:
            (tmp_path / "none.json").read_bytes()
        if os.name == "posix":
            assert str(caught.value) == str(from_open.value)

    def test_a_wrong_source_says_what_is_wanted(self, read):
        with pytest.raises(TypeError, match="binary mode"):
            read(io.StringIO("[]"))
        with pytest.raises(TypeError, match="a path, bytes or a binary file, not dict"):
            read({})

    def test_a_file_objects_own_failure_comes_through(self, read):
        class Failing:
            def read(self, size):
                raise InterruptedError("its own")

        class Generous:
            def read(self, size):
                return b" " * (size + 1)

        with pytest.raises(InterruptedError, match="its own"):
            read(Failing())
        with pytest.raises(ValueError, match="more bytes"):
            read(Generous())


def test_loading_without_a_source_is_refused():
    with pytest.raises(ValueError, match="no source"):
        sysmlio.load([])


def test_derived_values_can_be_skipped():
    data = b'{"@id": "a", "@type": "PartUsage", "inheritedFeature": [{"@id": "b"}]}'
    assert sysmlio.load(data)["a"].inherited_feature[0].id == "b"
    assert "inheritedFeature" not in sysmlio.load(data, skip_derived=True)["a"].to_dict()


def test_a_stream_reads_only_as_far_as_it_is_asked():
    class Endless:
        reads = 0

        def read(self, size):
            self.reads += 1
            return b'{"@type": "Package", "@id": "p", "declaredName": "n%d"}\n' % self.reads * 100

    source = Endless()
    stream = sysmlio.iter_elements(source)
    first = next(stream)
    second = next(stream)
    assert source.reads == 1
    assert sum(1 for _ in zip(range(20_000), stream, strict=False)) == 20_000
    assert (first.declared_name, next(stream).declared_name) == ("n1", "n201")
    assert first != second
    assert len({first, second, first}) == 2


def test_a_stream_gives_what_came_before_a_fault():
    stream = sysmlio.iter_elements(b'[{"@id": "a", "@type": "Gadget"}, oops')
    assert next(stream).id == "a"
    with pytest.raises(sysmlio.ReadError):
        next(stream)
    assert list(stream) == []
    assert [finding.code for finding in stream.warnings] == ["unknown-class"]


def test_streamed_elements_stand_alone(drone_path):
    package = next(element for element in sysmlio.iter_elements(drone_path) if element.is_a("Package"))
    assert (package.declared_name, package.model) == ("SurveyDrone", None)
    assert not package.owning_relationship.is_resolved
    for name in ("owner", "qualified_name", "parent", "children", "incoming", "supertypes"):
        with pytest.raises(sysmlio.NotAvailableError, match="stream") as caught:
            getattr(package, name)
        assert caught.value.missing is None
    with pytest.raises(sysmlio.EditError, match="read-only"):
        package.declared_name = "Other"


def test_the_standard_library_has_owners_and_qualified_names(models):
    model = sysmlio.load(models / "stdlib.json.gz")
    real = model.find("ScalarValues::Real")
    assert (len(model), real.owner.name, real.qualified_name) == (109_673, "ScalarValues", "ScalarValues::Real")
    streamed_ids = sorted(element.id for element in sysmlio.iter_elements(models / "stdlib.msgpack.gz"))
    assert streamed_ids == sorted(element.id for element in model)


@pytest.mark.parametrize("threads", [None, 1, 2])
def test_a_large_file_loads_whole_on_any_number_of_threads(tmp_path, threads):
    elements = [{"@type": "Comment", "@id": f"c{number}", "body": "words " * 50} for number in range(9000)]
    path = tmp_path / "large.json"
    path.write_text(json.dumps(elements))
    for source in [path, io.BytesIO(path.read_bytes())]:
        assert [element.to_dict() for element in sysmlio.load(source, threads=threads)] == elements
