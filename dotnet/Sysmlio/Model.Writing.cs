using Sysmlio.Native;
using static Sysmlio.Native.Library;

namespace Sysmlio;

public sealed partial class Model
{
    /// <summary>Replaces a file in one step, or leaves it as it was.</summary>
    /// <param name="path">
    /// Unless the options name a format, its extension does, such as <c>.json</c>, <c>.sysml</c> or <c>.kpar</c>, each
    /// also with <c>.gz</c>. It may not be a text that the model was read from.
    /// </param>
    /// <param name="options">How to write.</param>
    /// <exception cref="SysmlException">The file cannot be written, or its format cannot be told.</exception>
    public void Save(string path, WriteOptions? options = null) =>
        sysmlio_model_save(Handle, path, WriteOptions.ToNative(options)).OrThrow();

    /// <summary>Saves each root as a file, and returns the <see cref="Losses"/>.</summary>
    /// <param name="folder">It is made if need be.</param>
    /// <param name="format">SysML, KerML or XMI. By default each file is text in the notation that it needs.</param>
    /// <exception cref="SysmlException">A file cannot be written.</exception>
    public IReadOnlyList<Finding> SaveFolder(string folder, ModelFormat? format = null)
    {
        sysmlio_model_save_folder(Handle, folder, WriteOptions.NameOf(format), out var value).OrThrow();
        return value.TakeJson(ResultsJson.Default.FindingArray);
    }

    /// <summary>What writing with these options leaves out or changes, such as the ids that text cannot hold.</summary>
    public IReadOnlyList<Finding> Losses(WriteOptions options)
    {
        sysmlio_model_losses(Handle, WriteOptions.ToNative(options), out var value).OrThrow();
        return value.TakeJson(ResultsJson.Default.FindingArray);
    }

    /// <summary>Writes the model to a stream, which is left open.</summary>
    public void Write(Stream stream, WriteOptions? options = null)
    {
        ArgumentNullException.ThrowIfNull(stream);
        foreach (var chunk in Encode(options))
        {
            stream.Write(chunk);
        }
    }

    /// <inheritdoc cref="Write"/>
    public async Task WriteAsync(
        Stream stream, WriteOptions? options = null, CancellationToken cancellationToken = default)
    {
        ArgumentNullException.ThrowIfNull(stream);
        foreach (var chunk in Encode(options))
        {
            cancellationToken.ThrowIfCancellationRequested();
            await stream.WriteAsync(chunk, cancellationToken).ConfigureAwait(false);
        }
    }

    /// <summary>The body of the commit that turns this model into <paramref name="newer"/>, as JSON in UTF-8.</summary>
    public byte[] Commit(Model newer, WriteOptions? options = null)
    {
        ArgumentNullException.ThrowIfNull(newer);
        sysmlio_model_commit(Handle, newer.Handle, WriteOptions.ToNative(options), out var value).OrThrow();
        return Decoding.Released(value.Text.Bytes.ToArray());
    }

    /// <summary>
    /// What a server may refuse in a commit: that of <see cref="Commit"/>, or without a newer model that of all of this
    /// one.
    /// </summary>
    public IReadOnlyList<Finding> CommitWarnings(Model? newer = null, WriteOptions? options = null)
    {
        using var none = new NativeHandle();
        var nativeOptions = WriteOptions.ToNative(options);
        sysmlio_model_commit_warnings(Handle, newer?.Handle ?? none, nativeOptions, out var value).OrThrow();
        return value.TakeJson(ResultsJson.Default.FindingArray);
    }

    // Each chunk is a copy, because the stream that takes it may call the library itself.
    private IEnumerable<byte[]> Encode(WriteOptions? options)
    {
        sysmlio_encoder_new(Handle, WriteOptions.ToNative(options), out var newEncoder).OrThrow();
        using var encoder = newEncoder;
        while (true)
        {
            sysmlio_encoder_next(encoder, out var value).OrThrow();
            if (value.Kind == ValueKind.Null)
            {
                yield break;
            }

            yield return value.Text.Bytes.ToArray();
        }
    }
}
