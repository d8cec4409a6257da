namespace Sysmlio;

/// <summary>Gives the bytes of an open source, a chunk at a time. Without a stream, it gives <c>unread</c>.</summary>
internal sealed class ChunkReader(Stream? stream, bool ownsStream, ReadOnlyMemory<byte> unread = default) : IDisposable
{
    private const int ChunkBytes = 128 << 10;

    // It is not from a pool, because a read that was given up on may still write to it.
    private readonly byte[] buffer = stream is null ? [] : GC.AllocateUninitializedArray<byte>(ChunkBytes);

    /// <summary>The next chunk, which is valid until the next call and empty at the end.</summary>
    /// <param name="mayBlock">If set, the task is complete when this returns.</param>
    /// <param name="cancellationToken">Ends a read that does not block, even if the stream ignores it.</param>
    public async ValueTask<ReadOnlyMemory<byte>> ReadAsync(bool mayBlock, CancellationToken cancellationToken)
    {
        cancellationToken.ThrowIfCancellationRequested();
        if (stream is null)
        {
            var chunk = unread[..Math.Min(unread.Length, ChunkBytes)];
            unread = unread[chunk.Length..];
            return chunk;
        }

        var length = mayBlock
            ? stream.Read(buffer)
            : await stream.ReadAsync(buffer, cancellationToken).AsTask()
                .WaitAsync(cancellationToken)
                .ConfigureAwait(false);
        return buffer.AsMemory(0, length);
    }

    public void Dispose()
    {
        if (ownsStream)
        {
            stream?.Dispose();
        }
    }
}
