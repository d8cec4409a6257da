using System.Text.Json;

namespace Sysmlio;

public sealed partial class Bridge<T>
{
    /// <summary>
    /// Reads a file or a server's reply: elements through this bridge, and anything else through another reader.
    /// </summary>
    /// <param name="stream">The input. If it cannot seek, it is copied into memory.</param>
    /// <param name="includeDerived">Also sets the derived properties that the input supplied.</param>
    /// <param name="readRecords">
    /// Gets the whole input if that has any API record, such as a project, a commit, a <c>DataVersion</c> or an error.
    /// </param>
    /// <param name="onWarning">Gets each of the model's <see cref="Model.Warnings"/>.</param>
    /// <exception cref="SysmlException">
    /// The input is broken, a metaclass has no class, or a value does not fit.
    /// </exception>
    public IEnumerable<T> Read(
        Stream stream, bool includeDerived, Func<Stream, IEnumerable<T>> readRecords, Action<Finding>? onWarning = null)
    {
        ArgumentNullException.ThrowIfNull(stream);
        ArgumentNullException.ThrowIfNull(readRecords);
        if (!stream.CanSeek)
        {
            var copy = new MemoryStream();
            stream.CopyTo(copy);
            (stream, copy.Position) = (copy, 0);
        }

        return ReadElements(stream, includeDerived, onWarning, CancellationToken.None) ?? readRecords(stream);
    }

    /// <summary>The same as <see cref="Read"/>, on the thread pool.</summary>
    public async Task<IEnumerable<T>> ReadAsync(
        Stream stream,
        bool includeDerived,
        Func<Stream, Task<IEnumerable<T>>> readRecords,
        Action<Finding>? onWarning = null,
        CancellationToken cancellationToken = default)
    {
        ArgumentNullException.ThrowIfNull(stream);
        ArgumentNullException.ThrowIfNull(readRecords);
        // Another stream may forbid the blocking reads below, as the body of a request does.
        if (stream is not ((MemoryStream or FileStream) and { CanSeek: true }))
        {
            var copy = new MemoryStream();
            await stream.CopyToAsync(copy, cancellationToken).ConfigureAwait(false);
            (stream, copy.Position) = (copy, 0);
        }

        var reading = Task.Run(
            () => ReadElements(stream, includeDerived, onWarning, cancellationToken), cancellationToken);
        return await reading.ConfigureAwait(false) ?? await readRecords(stream).ConfigureAwait(false);
    }

    /// <summary>The objects, or else null with the stream back where it was.</summary>
    private List<T>? ReadElements(
        Stream stream, bool includeDerived, Action<Finding>? onWarning, CancellationToken cancellationToken)
    {
        var start = stream.Position;
        using var model = LoadUnlessErrorReply(stream, cancellationToken);
        if (model is null || model.IsOutcomeOfChanges || model.Records().Count > 0)
        {
            stream.Position = start;
            return null;
        }

        if (onWarning is not null)
        {
            foreach (var warning in model.Warnings())
            {
                onWarning(warning);
            }
        }

        return model.ToObjects(this, includeDerived, cancellationToken);
    }

    /// <summary>A load refuses a server's <c>Error</c>, which to the other reader is one more record.</summary>
    private static Model? LoadUnlessErrorReply(Stream stream, CancellationToken cancellationToken)
    {
        var start = stream.Position;
        try
        {
            return Model.Load(stream, cancellationToken: cancellationToken);
        }
        catch (ReadException refusal) when (refusal.Kind == SysmlErrorKind.NotAModel)
        {
            stream.Position = start;
            if (IsErrorReply(stream))
            {
                return null;
            }

            throw;
        }
    }

    private static bool IsErrorReply(Stream stream)
    {
        static bool IsError(JsonElement value) => value.ValueKind switch
        {
            JsonValueKind.Array => value.EnumerateArray().Any(IsError),
            JsonValueKind.Object => value.TryGetProperty("@type", out var type) && type.ToString() == "Error",
            _ => false,
        };

        try
        {
            using var reply = JsonDocument.Parse(stream);
            return IsError(reply.RootElement);
        }
        catch (JsonException)
        {
            return false;
        }
    }
}
