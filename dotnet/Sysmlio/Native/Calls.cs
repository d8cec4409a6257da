namespace Sysmlio.Native;

/// <summary>Turns failures into exceptions, and makes the calls whose arguments must be pinned.</summary>
internal static class Calls
{
    public static void OrThrow(this Status status)
    {
        if (status == Status.Failed)
        {
            throw LastError();
        }
    }

    public static uint ClassKey(string name)
    {
        Library.sysmlio_class_key(name, out var key).OrThrow();
        return key;
    }

    public static uint PropertyKey(string name)
    {
        Library.sysmlio_property_key(name, out var key).OrThrow();
        return key;
    }

    /// <summary>Returns how many bytes the loader took.</summary>
    public static unsafe int PushToLoader(NativeHandle loader, ReadOnlySpan<byte> chunk)
    {
        // Safety: the chunk is pinned during the call, and the library keeps no pointer to it.
        fixed (byte* start = chunk)
        {
            Library.sysmlio_loader_push(loader, new Slice(start, chunk.Length), out var taken).OrThrow();
            return (int)taken;
        }
    }

    /// <summary>Cuts what the stream took from <paramref name="chunk"/>.</summary>
    public static unsafe Status PushToStream(NativeHandle stream, ref ReadOnlyMemory<byte> chunk)
    {
        // Safety: as in PushToLoader.
        fixed (byte* start = chunk.Span)
        {
            var status = Library.sysmlio_stream_push(stream, new Slice(start, chunk.Length), out var taken);
            chunk = status == Status.Failed ? default : chunk[(int)taken..];
            return status;
        }
    }

    public static NativeValue Table(NativeHandle model, uint classKey, string[] columns, int start, int count) =>
        WithTexts(columns, names =>
        {
            Library.sysmlio_model_table(model, classKey, names, (nuint)start, (nuint)count, out var value).OrThrow();
            return value;
        });

    public static NativeValue Report(NativeHandle model, string kind, ReportOptions options) =>
        WithTexts(options.Attribute, attributes => WithTexts(options.Sum, sums =>
        {
            var root = options.Root ?? "";
            Library.sysmlio_model_report(model, kind, root, attributes, sums, options.Unsatisfied, out var value)
                .OrThrow();
            return value;
        }));

    public static NativeValue Check(NativeHandle model, CheckOptions options, bool sarif) =>
        WithTexts(options.Allow, allow =>
        {
            Library.sysmlio_model_check_with(model, options.Rules, options.All, allow, sarif, out var value).OrThrow();
            return value;
        });

    public static Exception LastError()
    {
        if (Library.sysmlio_last_error(out var error) == Status.Failed)
        {
            return new InvalidOperationException("the native library failed without giving a reason");
        }

        static long? Known(long number) => number < 0 ? null : number;
        var details = new ErrorDetails(error.Kind.ToString(), error.Message.ToString())
        {
            Input = error.Input.ToStringOrNull(),
            Excerpt = error.Excerpt.ToStringOrNull(),
            Element = error.Element.ToStringOrNull(),
            Property = error.Property.ToStringOrNull(),
            Offset = Known(error.Offset),
            Line = Known(error.Line),
            Column = Known(error.Column),
        };
        return details.ToException();
    }

    private static unsafe NativeValue WithTexts(IReadOnlyList<string> strings, Func<Slice, NativeValue> call)
    {
        var texts = new Slice[strings.Count];
        try
        {
            for (var position = 0; position < texts.Length; position++)
            {
                texts[position] = TextMarshaller.ConvertToUnmanaged(strings[position]);
            }

            // Safety: as in PushToLoader.
            fixed (Slice* first = texts)
            {
                return call(new Slice(first, texts.Length));
            }
        }
        finally
        {
            Array.ForEach(texts, TextMarshaller.Free);
        }
    }
}
