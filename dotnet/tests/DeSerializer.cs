// Stand-ins for the types of SysML2.NET that SysmlioDeSerializer.cs names. That package cannot be restored here.

using Microsoft.Extensions.Logging;
using SysML2.NET.Common;

namespace SysML2.NET.Serializer.Json;

public enum SerializationModeKind
{
    JSON,
}

public enum SerializationTargetKind
{
    PSM,
}

public interface IDeSerializer
{
    IEnumerable<IData> DeSerialize(
        Stream stream, SerializationModeKind mode, SerializationTargetKind target, bool derived);

    Task<IEnumerable<IData>> DeSerializeAsync(
        Stream stream,
        SerializationModeKind mode,
        SerializationTargetKind target,
        bool derived,
        CancellationToken token);
}

/// <summary>What the stand-in reader gives: all the text that reached it.</summary>
public sealed record Received(string Text, Guid Id = default) : IData;

public class DeSerializer(ILoggerFactory? loggerFactory = null) : IDeSerializer
{
    public bool HasLogging => loggerFactory is not null;

    public IEnumerable<IData> DeSerialize(
        Stream stream, SerializationModeKind mode, SerializationTargetKind target, bool derived) =>
        [new Received(new StreamReader(stream).ReadToEnd())];

    public async Task<IEnumerable<IData>> DeSerializeAsync(
        Stream stream,
        SerializationModeKind mode,
        SerializationTargetKind target,
        bool derived,
        CancellationToken token) =>
        [new Received(await new StreamReader(stream).ReadToEndAsync(token))];
}
