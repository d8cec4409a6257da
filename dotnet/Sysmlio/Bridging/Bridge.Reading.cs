using System.Text;
using System.Text.Json;

namespace Sysmlio;

public sealed partial class Bridge<T>
{
    /// <summary>How far into a reply the type of its first object is looked for.</summary>
    private const int PeekedBytes = 64 << 10;

    /// <summary>
    /// Reads a file or a server's reply: elements through this bridge, and anything else through another reader.
    /// </summary>
    /// <param name="stream">The input. If it cannot seek, it is copied into memory.</param>
    /// <param name="includeDerived">Also sets the derived properties that the input supplied.</param>
    /// <param name="readRecords">
    /// Gets the whole input if that has any API record, such as a project, a commit, a <c>DataVersion</c> or an error.
    /// </param>
    /// <exception cref="SysmlException">
    /// The input is broken, a metaclass has no class, or a value does not fit.
    /// </exception>
    public IEnumerable<T> Read(Stream stream, bool includeDerived, Func<Stream, IEnumerable<T>> readRecords)
    {
        ArgumentNullException.ThrowIfNull(stream);
        ArgumentNullException.ThrowIfNull(readRecords);
        if (!stream.CanSeek)
        {
            var copy = new MemoryStream();
            stream.CopyTo(copy);
            (stream, copy.Position) = (copy, 0);
        }

        return ReadElements(stream, includeDerived, CancellationToken.None) ?? readRecords(stream);
    }

    /// <summary>The same as <see cref="Read"/>, on the thread pool.</summary>
    public async Task<IEnumerable<T>> ReadAsync(
        Stream stream,
        bool includeDerived,
        Func<Stream, Task<IEnumerable<T>>> readRecords,
        CancellationToken cancellationToken = default)
    {
        ArgumentNullException.ThrowIfNull(stream);
        ArgumentNullException.ThrowIfNull(readRecords);
        // Another stream may forbid the blocking reads below, as the body of a request does.
        if (stream is not (MemoryStream or FileStream { CanSeek: true }))
        {
            var copy = new MemoryStream();
            await stream.CopyToAsync(copy, cancellationToken).ConfigureAwait(false);
            (stream, copy.Position) = (copy, 0);
        }

        var reading = Task.Run(() => ReadElements(stream, includeDerived, cancellationToken), cancellationToken);
        return await reading.ConfigureAwait(false) ?? await readRecords(stream).ConfigureAwait(false);
    }

    /// <summary>The objects, or else null with the stream back where it was.</summary>
    private List<T>? ReadElements(Stream stream, bool includeDerived, CancellationToken cancellationToken)
    {
        var start = stream.Position;
        var peeked = new byte[Math.Clamp(stream.Length - start, 0, PeekedBytes)];
        stream.ReadExactly(peeked);
        stream.Position = start;
        if (BeginsWithUnkeptRecord(peeked))
        {
            return null;
        }

        using var model = Model.Load(stream, cancellationToken: cancellationToken);
        if (model.Records().Count == 0)
        {
            return model.ToObjects(this, includeDerived, cancellationToken);
        }

        stream.Position = start;
        return null;
    }

    /// <summary>A model does not keep these as records: it applies a change, and refuses an error.</summary>
    private static bool BeginsWithUnkeptRecord(ReadOnlySpan<byte> json)
    {
        var byteOrderMark = Encoding.UTF8.Preamble;
        var text = json.StartsWith(byteOrderMark) ? json[byteOrderMark.Length..] : json;
        var reader = new Utf8JsonReader(text, isFinalBlock: false, state: default);
        try
        {
            while (reader.Read() && reader.TokenType == JsonTokenType.StartArray)
            {
            }

            while (reader.Read() && reader.TokenType == JsonTokenType.PropertyName)
            {
                if (reader.ValueTextEquals("@type"u8))
                {
                    return reader.Read()
                        && reader.TokenType == JsonTokenType.String
                        && (reader.ValueTextEquals("DataVersion"u8) || reader.ValueTextEquals("Error"u8));
                }

                if (!reader.TrySkip())
                {
                    break;
                }
            }
        }
        catch (JsonException)
        {
            // It may be gzip or MessagePack. If it is broken, the load says where.
        }

        return false;
    }
}
