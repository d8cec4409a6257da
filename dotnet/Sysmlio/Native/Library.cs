// The functions of crates/sysmlio-c/include/sysmlio.h, which documents them.

using System.Reflection;
using System.Runtime.InteropServices;
using System.Runtime.InteropServices.Marshalling;

namespace Sysmlio.Native;

internal static partial class Library
{
    private const string Name = "sysmlio_c";

    static Library() => NativeLibrary.SetDllImportResolver(typeof(Library).Assembly, LoadOrExplain);

    private static nint LoadOrExplain(string name, Assembly assembly, DllImportSearchPath? searchPath)
    {
        try
        {
            return NativeLibrary.Load(name, assembly, searchPath);
        }
        catch (DllNotFoundException cause)
        {
            var platform = RuntimeInformation.RuntimeIdentifier;
            throw new DllNotFoundException(
                $"Sysmlio has no native library that loads on {platform}. The package holds only those that it was "
                + "packed with: build one for this platform, and add it with `cargo xtask nuget --native`",
                cause);
        }
    }

    [LibraryImport(Name)]
    public static partial void sysmlio_release_value();

    [LibraryImport(Name)]
    public static partial Status sysmlio_last_error(out NativeError error);

    [LibraryImport(Name)]
    public static partial Status sysmlio_free(nint handle);

    [LibraryImport(Name)]
    public static partial Status sysmlio_class_key([MarshalUsing(typeof(TextMarshaller))] string name, out uint key);

    [LibraryImport(Name)]
    public static partial Status sysmlio_property_key([MarshalUsing(typeof(TextMarshaller))] string name, out uint key);

    [LibraryImport(Name)]
    public static partial Status sysmlio_loader_new(
        [MarshalUsing(typeof(TextMarshaller))] string options, out NativeHandle loader);

    [LibraryImport(Name)]
    public static partial Status sysmlio_files_at(
        [MarshalUsing(typeof(TextMarshaller))] string path, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_loader_begin_input(
        NativeHandle loader, [MarshalUsing(typeof(TextMarshaller))] string name, ulong byteCount);

    [LibraryImport(Name)]
    public static partial Status sysmlio_loader_push(NativeHandle loader, Slice chunk, out nuint taken);

    [LibraryImport(Name)]
    public static partial Status sysmlio_loader_end_input(NativeHandle loader);

    [LibraryImport(Name)]
    public static partial Status sysmlio_loader_count(NativeHandle loader, out nuint count);

    [LibraryImport(Name)]
    public static partial Status sysmlio_loader_has_met_changes(
        NativeHandle loader, [MarshalAs(UnmanagedType.U1)] out bool hasMetChanges);

    [LibraryImport(Name)]
    public static partial Status sysmlio_loader_finish(NativeHandle loader, out NativeHandle model);

    [LibraryImport(Name)]
    public static partial Status sysmlio_stream_new(
        [MarshalUsing(typeof(TextMarshaller))] string options,
        [MarshalUsing(typeof(TextMarshaller))] string inputName,
        out NativeHandle stream);

    [LibraryImport(Name)]
    public static partial Status sysmlio_stream_push(NativeHandle stream, Slice chunk, out nuint taken);

    [LibraryImport(Name)]
    public static partial Status sysmlio_stream_end(NativeHandle stream);

    [LibraryImport(Name)]
    public static partial Status sysmlio_stream_next(NativeHandle stream, out NativeHandle batch);

    [LibraryImport(Name)]
    public static partial Status sysmlio_stream_warnings(NativeHandle stream, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_count(NativeHandle model, out nuint count);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_implied(
        NativeHandle model, [MarshalAs(UnmanagedType.U1)] out bool implied);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_index_limit(NativeHandle model, out nuint limit);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_all(NativeHandle model, uint classKey, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_get(
        NativeHandle model, [MarshalUsing(typeof(TextMarshaller))] string id, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_find(
        NativeHandle model, [MarshalUsing(typeof(TextMarshaller))] string qualifiedName, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_lookup(
        NativeHandle model, [MarshalUsing(typeof(TextMarshaller))] string idOrName, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_search(
        NativeHandle model, [MarshalUsing(typeof(TextMarshaller))] string text, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_roots(NativeHandle model, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_outline(NativeHandle model, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_counts(NativeHandle model, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_unresolved(NativeHandle model, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_warnings(NativeHandle model, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_records(NativeHandle model, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_projects(NativeHandle model, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_check_with(
        NativeHandle model,
        [MarshalAs(UnmanagedType.U1)] bool rules,
        [MarshalAs(UnmanagedType.U1)] bool all,
        Slice allow,
        [MarshalAs(UnmanagedType.U1)] bool sarif,
        out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_table(
        NativeHandle model, uint classKey, Slice columns, nuint start, nuint count, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_eval(
        NativeHandle model, [MarshalUsing(typeof(TextMarshaller))] string name, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_report(
        NativeHandle model,
        [MarshalUsing(typeof(TextMarshaller))] string kind,
        [MarshalUsing(typeof(TextMarshaller))] string root,
        Slice attributes,
        Slice sums,
        [MarshalAs(UnmanagedType.U1)] bool unsatisfied,
        out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_edit(
        NativeHandle model, [MarshalUsing(typeof(TextMarshaller))] string request, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_diff_text(
        NativeHandle model,
        NativeHandle newer,
        [MarshalUsing(typeof(TextMarshaller))] string matching,
        out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_diff(
        NativeHandle model,
        NativeHandle newer,
        [MarshalUsing(typeof(TextMarshaller))] string matching,
        out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_object_batch(
        NativeHandle model,
        nuint start,
        nuint count,
        [MarshalAs(UnmanagedType.U1)] bool withDerived,
        out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_element_id(NativeHandle model, uint index, out NativeId id);

    [LibraryImport(Name)]
    public static partial Status sysmlio_element_is_a(
        NativeHandle model, uint index, uint classKey, [MarshalAs(UnmanagedType.U1)] out bool isA);

    [LibraryImport(Name)]
    public static partial Status sysmlio_element_get(nint model, uint index, uint propertyKey, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_element_get_by_name(
        NativeHandle model, uint index, [MarshalUsing(typeof(TextMarshaller))] string name, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_element_class_name(NativeHandle model, uint index, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_element_properties(NativeHandle model, uint index, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_element_to_json(NativeHandle model, uint index, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_element_to_text(NativeHandle model, uint index, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_element_eval(NativeHandle model, uint index, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_element_bounds(NativeHandle model, uint index, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_element_features(NativeHandle model, uint index, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_element_used_by(NativeHandle model, uint index, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_element_diagram(NativeHandle model, uint index, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_element_label(NativeHandle model, uint index, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_element_keyword(NativeHandle model, uint index, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_element_display_name(NativeHandle model, uint index, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_element_parent(NativeHandle model, uint index, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_element_children(NativeHandle model, uint index, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_element_outline(NativeHandle model, uint index, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_element_supertypes(NativeHandle model, uint index, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_element_all_supertypes(NativeHandle model, uint index, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_element_incoming(NativeHandle model, uint index, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_encoder_new(
        NativeHandle model, [MarshalUsing(typeof(TextMarshaller))] string options, out NativeHandle encoder);

    [LibraryImport(Name)]
    public static partial Status sysmlio_encoder_next(NativeHandle encoder, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_save(
        NativeHandle model,
        [MarshalUsing(typeof(TextMarshaller))] string path,
        [MarshalUsing(typeof(TextMarshaller))] string options);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_save_folder(
        NativeHandle model,
        [MarshalUsing(typeof(TextMarshaller))] string folder,
        [MarshalUsing(typeof(TextMarshaller))] string format,
        out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_losses(
        NativeHandle model, [MarshalUsing(typeof(TextMarshaller))] string options, out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_commit(
        NativeHandle model,
        NativeHandle newer,
        [MarshalUsing(typeof(TextMarshaller))] string options,
        out NativeValue value);

    [LibraryImport(Name)]
    public static partial Status sysmlio_model_commit_warnings(
        NativeHandle model,
        NativeHandle newer,
        [MarshalUsing(typeof(TextMarshaller))] string options,
        out NativeValue value);
}
