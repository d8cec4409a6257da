using Sysmlio.Native;

namespace Sysmlio;

/// <summary>One input: a path, a stream or bytes. Each of these converts to it by itself.</summary>
/// <remarks>Text, JSON, MessagePack, XMI, SysON's storage, archives and gzip are told from the content.</remarks>
public sealed class ModelSource
{
    private readonly string? path;
    private readonly Stream? stream;
    private readonly ReadOnlyMemory<byte> bytes;

    private ModelSource(
        string name, string? path = null, Stream? stream = null, ReadOnlyMemory<byte> bytes = default) =>
        (Name, this.path, this.stream, this.bytes) = (name, path, stream, bytes);

    /// <summary>What errors call it. It is empty if there is no name.</summary>
    internal string Name { get; }

    /// <inheritdoc cref="FromPath"/>
    public static implicit operator ModelSource(string path) => FromPath(path);

    /// <summary>The rest of a stream, which is left open.</summary>
    public static implicit operator ModelSource(Stream stream) => FromStream(stream);

    /// <summary>Bytes in memory, which are not copied.</summary>
    public static implicit operator ModelSource(byte[] bytes) =>
        FromBytes(bytes ?? throw new ArgumentNullException(nameof(bytes)));

    /// <summary>Bytes in memory, which are not copied.</summary>
    public static implicit operator ModelSource(ReadOnlyMemory<byte> bytes) => FromBytes(bytes);

    /// <summary>A file, or all model files in a folder.</summary>
    /// <remarks>If a file cannot be opened, loading throws what <see cref="File.OpenRead"/> would.</remarks>
    public static ModelSource FromPath(string path) => new(path ?? throw new ArgumentNullException(nameof(path)), path);

    /// <summary>The rest of a stream, which is left open. Errors call it <paramref name="name"/>.</summary>
    public static ModelSource FromStream(Stream stream, string? name = null) =>
        new(
            name ?? (stream as FileStream)?.Name ?? "",
            stream: stream ?? throw new ArgumentNullException(nameof(stream)));

    /// <summary>Bytes in memory, which are not copied. Errors call them <paramref name="name"/>.</summary>
    public static ModelSource FromBytes(ReadOnlyMemory<byte> bytes, string? name = null) =>
        new(name ?? "", bytes: bytes);

    /// <summary>The model files of a folder, or else the source itself.</summary>
    internal ModelSource[] Files()
    {
        if (!Directory.Exists(path))
        {
            return [this];
        }

        Library.sysmlio_files_at(path, out var files).OrThrow();
        return Array.ConvertAll(files.ToTexts(), FromPath);
    }

    /// <summary>How many bytes it has, if that can be told without opening it. A pipe has the length 0.</summary>
    internal long? FindLength() => (path, stream) switch
    {
        (null, null) => bytes.Length,
        (null, _) => stream.CanSeek ? stream.Length - stream.Position : null,
        _ => new FileInfo(path) is { Exists: true, Length: > 0, LinkTarget: null } file ? file.Length : null,
    };

    internal ChunkReader Open() => path is null
        ? new ChunkReader(stream, ownsStream: false, bytes)
        : new ChunkReader(
            new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.Read, bufferSize: 0), ownsStream: true);
}
