using Sysmlio.Native;
using static Sysmlio.Native.Library;

namespace Sysmlio;

/// <summary>The elements of one input, as they are read. <see cref="Model.StreamAsync"/> gives one.</summary>
public sealed class ElementSequence : IAsyncEnumerable<Element>
{
    /// <summary>A batch comes from at most 128 KiB of input.</summary>
    private const int BatchesBetweenCollections = 128;

    /// <summary>Counts for all streams, so that many short ones add up too.</summary>
    private static int batchCount;

    private readonly ModelSource source;
    private readonly LoadOptions? options;

    internal ElementSequence(ModelSource source, LoadOptions? options) =>
        (this.source, this.options) = (source, options);

    /// <summary>
    /// What reading repaired or did not understand. It is set when an enumeration ends, however that happens.
    /// </summary>
    public IReadOnlyList<Finding> Warnings { get; private set; } = [];

    /// <inheritdoc/>
    public async IAsyncEnumerator<Element> GetAsyncEnumerator(CancellationToken cancellationToken = default)
    {
        using var reader = source.Open();
        sysmlio_stream_new(LoadOptions.ToNative(options), source.Name, out var newStream).OrThrow();
        using var stream = newStream;
        try
        {
            var unread = ReadOnlyMemory<byte>.Empty;
            for (var hasEnded = false; !hasEnded;)
            {
                cancellationToken.ThrowIfCancellationRequested();
                if (unread.IsEmpty)
                {
                    unread = await reader.ReadAsync(mayBlock: false, cancellationToken).ConfigureAwait(false);
                    hasEnded = unread.IsEmpty;
                }

                var status = hasEnded ? sysmlio_stream_end(stream) : Calls.PushToStream(stream, ref unread);
                var failure = status == Status.Failed ? Calls.LastError() : null;
                // After a bug in the library, the stream gives nothing more.
                var isBroken = failure is SysmlException { Kind: SysmlErrorKind.Internal };
                foreach (var element in isBroken ? [] : TakeBatch(stream))
                {
                    cancellationToken.ThrowIfCancellationRequested();
                    yield return element;
                }

                if (failure is not null)
                {
                    throw failure;
                }
            }
        }
        finally
        {
            // Only a broken stream fails here, and its own error is already on its way.
            if (sysmlio_stream_warnings(stream, out var warnings) == Status.Succeeded)
            {
                Warnings = warnings.TakeJson(ResultsJson.Default.FindingArray);
            }
        }
    }

    /// <summary>
    /// A batch is a small model. The caller may keep an element, so the garbage collector frees it.
    /// </summary>
    private static IReadOnlyList<Element> TakeBatch(NativeHandle stream)
    {
        sysmlio_stream_next(stream, out var batch).OrThrow();
        if (batch.IsInvalid)
        {
            batch.Dispose();
            return [];
        }

        // Native memory prompts only full collections, which a program with a large heap gets too seldom. Batches die
        // young, so a cheap collection of the young generations frees them.
        if (Interlocked.Increment(ref batchCount) % BatchesBetweenCollections == 0)
        {
            GC.Collect(generation: 1);
        }

        return new Model(batch).All<Element>();
    }
}
