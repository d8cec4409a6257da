using System.Buffers;
using Sysmlio.Native;

namespace Sysmlio;

public sealed partial class Model
{
    /// <summary>A batch of this many elements stays in the processor's cache.</summary>
    private const int ElementsPerBatch = 1024;

    /// <summary>An object of the program's own classes for each element, in the order of reading.</summary>
    /// <param name="bridge">The classes.</param>
    /// <param name="includeDerived">Also sets the derived properties that the input supplied. None is computed.</param>
    /// <param name="cancellationToken">Ends the work with an <see cref="OperationCanceledException"/>.</param>
    /// <exception cref="SysmlException">A metaclass has no class, or a value does not fit its property.</exception>
    public List<T> ToObjects<T>(
        Bridge<T> bridge, bool includeDerived = false, CancellationToken cancellationToken = default)
        where T : class
    {
        ArgumentNullException.ThrowIfNull(bridge);
        var objects = new List<T>(Count);
        // The batch is copied, because the program's constructors and setters may call the library themselves.
        var batch = new ArrayBufferWriter<byte>();
        for (nuint start = 0; ; start += ElementsPerBatch)
        {
            cancellationToken.ThrowIfCancellationRequested();
            Library.sysmlio_model_object_batch(Handle, start, ElementsPerBatch, includeDerived, out var value)
                .OrThrow();
            batch.ResetWrittenCount();
            batch.Write(value.Text.Bytes);
            Library.sysmlio_release_value();
            if (!bridge.Fill(batch.WrittenSpan, objects))
            {
                return objects;
            }
        }
    }
}
