// Uses each part of the C interface once. `cargo xtask test c` compiles this, and runs it with the
// path of examples/drone.json.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sysmlio.h"

#define CHECK(condition) check(condition, #condition, __LINE__)

static void check(bool holds, const char *condition, int line) {
    if (holds) return;
    SysmlioError error;
    fprintf(stderr, "line %d: %s\n", line, condition);
    if (sysmlio_last_error(&error)) fprintf(stderr, "%s\n", error.message.data);
    exit(1);
}

static SysmlioText text(const char *string) { return (SysmlioText){string, strlen(string)}; }

static bool is(SysmlioText actual, const char *expected) {
    return actual.length == strlen(expected) && strcmp(actual.data, expected) == 0;
}

static bool failed_with(const char *kind) {
    SysmlioError error;
    return sysmlio_last_error(&error) && is(error.kind, kind);
}

static bool push_all(SysmlioHandle loader, const void *bytes, size_t length) {
    for (size_t start = 0, taken; start < length; start += taken) {
        SysmlioBytes rest = {(const uint8_t *)bytes + start, length - start};
        if (!sysmlio_loader_push(loader, rest, &taken)) return false;
    }
    return true;
}

static SysmlioHandle finish(SysmlioHandle loader) {
    SysmlioHandle model;
    CHECK(sysmlio_loader_finish(loader, &model));
    CHECK(sysmlio_free(loader));
    return model;
}

static SysmlioHandle load_file(const char *path) {
    SysmlioHandle loader;
    CHECK(sysmlio_loader_new(text("max-depth=32"), &loader));
    FILE *file = fopen(path, "rb");
    CHECK(file != NULL);
    char chunk[1000];
    for (size_t length; (length = fread(chunk, 1, sizeof chunk, file)) > 0;) {
        CHECK(push_all(loader, chunk, length));
    }
    fclose(file);
    return finish(loader);
}

static void reads_elements(SysmlioHandle model) {
    SysmlioKey part_usage, type;
    SysmlioValue value;
    CHECK(sysmlio_class_key(text("PartUsage"), &part_usage));
    CHECK(sysmlio_property_key(text("type"), &type));
    CHECK(sysmlio_model_find(model, text("SurveyDrone::Drone::rotors"), &value));
    CHECK(value.kind == SYSMLIO_KIND_REFERENCE && value.references[0].class_key == part_usage);
    uint32_t rotors = value.references[0].index;
    CHECK(sysmlio_element_label(model, rotors, &value) && is(value.text, "part rotors : Rotor [4]"));
    CHECK(sysmlio_element_get(model, rotors, type, &value) && value.count == 1);
    uint32_t rotor = value.references[0].index;

    // A result may be the argument of the next call.
    CHECK(sysmlio_element_get_by_name(model, rotor, text("qualifiedName"), &value));
    CHECK(sysmlio_model_lookup(model, value.text, &value));
    CHECK(value.references[0].index == rotor);

    CHECK(sysmlio_model_lookup(model, text("voltage"), &value));
    CHECK(sysmlio_element_get(model, value.references[0].index, type, &value));
    CHECK(value.references[0].index == SYSMLIO_NONE);
    CHECK(is(value.references[0].unresolved->library_name, "ScalarValues::Real"));

    SysmlioText column = text("name");
    CHECK(sysmlio_model_table(model, part_usage, (SysmlioTexts){&column, 1}, 1, 1, &value));
    CHECK(value.count == 2 && is(value.items[1].items[0].text, "propeller"));
    CHECK(sysmlio_model_check(model, &value) && strstr(value.text.data, "\"errors\":0"));
    CHECK(sysmlio_model_check_with(model, true, false, (SysmlioTexts){NULL, 0}, false, &value));
    CHECK(strstr(value.text.data, "\"notChecked\":0"));
}

static void writes_an_equal_model(SysmlioHandle model) {
    SysmlioHandle encoder, loader;
    SysmlioValue value;
    CHECK(sysmlio_encoder_new(model, text("format=msgpack gzip=true"), &encoder));
    CHECK(sysmlio_loader_new(text(""), &loader));
    for (;;) {
        CHECK(sysmlio_encoder_next(encoder, &value));
        if (value.kind == SYSMLIO_KIND_NULL) break;
        CHECK(push_all(loader, value.text.data, value.text.length));
    }
    SysmlioHandle copy = finish(loader);
    CHECK(sysmlio_model_diff(model, copy, text("id"), &value));
    CHECK(is(value.text, "{\"added\":[],\"removed\":[],\"changed\":[]}"));
    CHECK(sysmlio_free(copy) && sysmlio_free(encoder));
}

static SysmlioHandle load_text(const char *options, const char *input) {
    SysmlioHandle loader;
    CHECK(sysmlio_loader_new(text(options), &loader));
    CHECK(push_all(loader, input, strlen(input)));
    return finish(loader);
}

static SysmlioValue value_of(SysmlioHandle model, const char *element, const char *property) {
    SysmlioValue value;
    CHECK(sysmlio_model_lookup(model, text(element), &value));
    CHECK(sysmlio_element_get_by_name(model, value.references[0].index, text(property), &value));
    return value;
}

static void shows_what_is_implied(void) {
    const char *input = "[{\"@type\": \"PartUsage\", \"@id\": \"a\"}]";
    SysmlioHandle plain = load_text("", input), implied = load_text("implied=true", input), encoder;
    SysmlioValue value;
    bool is_implied;
    CHECK(sysmlio_model_implied(plain, &is_implied) && !is_implied);
    CHECK(sysmlio_model_implied(implied, &is_implied) && is_implied);
    CHECK(value_of(plain, "a", "type").count == 0 && value_of(plain, "a", "inheritedFeature").count > 0);
    CHECK(is(value_of(plain, "ISQ::mass", "qualifiedName").text, "ISQBase::mass"));

    value = value_of(implied, "a", "type");
    CHECK(value.count == 1 && value.references[0].index >= 1u << 29 && value.references[0].index < 1u << 31);
    CHECK(sysmlio_element_display_name(implied, value.references[0].index, &value) && is(value.text, "Parts::Part"));

    CHECK(sysmlio_encoder_new(plain, text("properties=full"), &encoder));
    CHECK(sysmlio_encoder_next(encoder, &value) && strstr(value.text.data, "\"isImplied\":true"));
    CHECK(sysmlio_free(encoder) && sysmlio_free(implied) && sysmlio_free(plain));
}

static void says_why_a_value_is_not_available(void) {
    const char *input = "{\"@type\": \"Package\", \"@id\": \"p\", \"ownedRelationship\": [{\"@id\": \"gone\"}]}";
    SysmlioHandle model = load_text("", input);
    SysmlioValue value = value_of(model, "p", "ownedMember");
    CHECK(value.kind == SYSMLIO_KIND_NOT_AVAILABLE && strstr(value.text.data, "needs `gone`"));
    CHECK(sysmlio_free(model));
}

static void reports_bad_input(void) {
    const char *input = "[\n{\"@type\": \"Package\", \"@id\": \"p\", \"x\": nul}]";
    SysmlioHandle loader, model;
    SysmlioError error;
    CHECK(sysmlio_loader_new(text(""), &loader));
    CHECK(sysmlio_loader_begin_input(loader, text("bad.json"), 0));
    CHECK(!push_all(loader, input, strlen(input)));
    CHECK(sysmlio_last_error(&error) && is(error.kind, "syntax") && is(error.input, "bad.json"));
    CHECK(error.line == 2 && error.column > 30 && is(error.element, "p"));
    CHECK(!sysmlio_loader_finish(loader, &model));
    CHECK(sysmlio_free(loader));
}

static void edits_and_evaluates(SysmlioHandle model) {
    SysmlioValue value;
    const char *package = "{\"edit\": \"create\", \"class\": \"Package\", \"id\": \"p\"}";
    const char *member = "{\"edit\": \"addText\", \"element\": \"p\", \"text\": \"attribute six = 2 * 3;\"}";
    CHECK(sysmlio_model_edit(model, text(package), &value));
    CHECK(sysmlio_model_edit(model, text(member), &value) && value.count == 1);
    CHECK(sysmlio_element_eval(model, value.references[0].index, &value));
    CHECK(is(value.text, "{\"value\":6,\"unit\":null}"));
    CHECK(!sysmlio_model_edit(model, text(package), &value) && failed_with("invalid-edit"));
}

static void refuses_bad_arguments(SysmlioHandle model) {
    SysmlioHandle loader;
    SysmlioKey key;
    SysmlioValue value;
    CHECK(!sysmlio_class_key(text("PartUsge"), &key) && failed_with("unknown-name"));
    CHECK(!sysmlio_loader_new(text("max-depth=deep"), &loader) && failed_with("invalid-argument"));
    CHECK(!sysmlio_model_roots(model, NULL) && failed_with("invalid-argument"));
    CHECK(!sysmlio_model_get(model, (SysmlioText){NULL, 1}, &value) && failed_with("invalid-argument"));
    CHECK(!sysmlio_model_get(model, text("\xff"), &value) && failed_with("invalid-argument"));
    CHECK(!sysmlio_model_all(model, SYSMLIO_NONE, &value) && failed_with("invalid-argument"));
    CHECK(!sysmlio_element_label(model, SYSMLIO_NONE, &value));
    CHECK(!sysmlio_loader_end_input(model) && failed_with("invalid-handle"));
}

int main(int count, char **arguments) {
    CHECK(count == 2);
    SysmlioHandle model = load_file(arguments[1]);
    reads_elements(model);
    writes_an_equal_model(model);
    shows_what_is_implied();
    says_why_a_value_is_not_available();
    reports_bad_input();
    edits_and_evaluates(model);
    refuses_bad_arguments(model);

    SysmlioValue value;
    CHECK(sysmlio_free(model));
    CHECK(!sysmlio_model_roots(model, &value) && failed_with("invalid-handle"));
    CHECK(!sysmlio_free(model) && sysmlio_open_handles() == 0);
    puts("The C interface works.");
    return 0;
}
