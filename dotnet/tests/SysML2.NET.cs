// Stand-ins for the types of SysML2.NET that SysmlioDeSerializer.cs names. That package cannot be restored here.

namespace SysML2.NET.Common
{
    public interface IData
    {
        Guid Id { get; }
    }
}

namespace SysML2.NET.Serializer.Json
{
    using SysML2.NET.Common;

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

    public class DeSerializer : IDeSerializer
    {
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
}
