using System.Text;
using Microsoft.Extensions.Logging;
using SysML2.NET.Common;
using SysML2.NET.Core.DTO.Elements;
using SysML2.NET.Serializer.Json;
using Sysmlio;
using static Tests.Inputs;

namespace Tests;

internal static class BridgeTests
{
    private static readonly Bridge<IData> Bridge = new(typeof(IData).Assembly, "SysML2.NET.Core.DTO");

    public static void ObjectsEqualThoseOfAnotherReaderFromJsonAndFromMessagePack()
    {
        byte[][] inputs = [File.ReadAllBytes(Data("models/every-class.json")), Unzipped(Data("models/stdlib.json.gz"))];
        foreach (var json in inputs)
        {
            var expected = SystemTextJsonReader.Read(json);
            using var model = Model.Load(json);
            using var packed = Model.Load(Written(model, new() { Format = ModelFormat.MessagePack }));
            foreach (var objects in new[] { model.ToObjects(Bridge), packed.ToObjects(Bridge) })
            {
                Check.Equal(expected.Count, objects.Count);
                foreach (var (theirs, ours) in expected.Zip(objects))
                {
                    Check.Equal(SystemTextJsonReader.Describe(theirs), SystemTextJsonReader.Describe(ours));
                }
            }
        }
    }

    public static void TheExampleKeepsItsRealsAndGetsItsDefaults()
    {
        using var model = Model.Load(Drone);
        var objects = model.ToObjects(Bridge);
        Check.Sequence(model.Select(element => element.Id), objects.Select(data => data.Id));
        var reals = objects.OfType<LiteralRational>().Select(literal => (double?)literal.Value).ToList();
        Check.Sequence(model.All<Sysmlio.Views.LiteralRational>().Select(literal => literal.Value), reals);
        Check.True(reals.Contains(0.62));
        Check.True(objects.OfType<PartUsage>().All(part => part.IsUnique && part.ElementId == part.Id.ToString()));
    }

    public static void DerivedValuesAreSetOnRequestAndUnderTheirOwnNames()
    {
        using var model = FromJson("""
            [{"@type": "PartUsage", "@id": "p", "name": "a", "type": [{"@id": "d"}]},
             {"@type": "FeatureTyping", "@id": "t", "target": [{"@id": "p"}]}]
            """);
        Check.Equal(null, ((PartUsage)model.ToObjects(Bridge)[0]).name);
        var objects = model.ToObjects(Bridge, includeDerived: true);
        var (part, typing) = ((PartUsage)objects[0], (FeatureTyping)objects[1]);
        Check.Equal(("a", "p", part.Id), (part.name, part.ElementId, typing.Type));
        Check.True(part.qualifiedName is null && part.occurrenceDefinition.Count == 1 && part.Id == model.Get("p")!.Id);
    }

    public static void EveryFileOfTheCorpusFillsObjects()
    {
        var lenient = new Bridge<IData>(typeof(IData).Assembly, "SysML2.NET.Core.DTO") { SkipMissingClasses = true };
        var paths = Directory.GetFiles(Data("corpus"), "*.json", SearchOption.AllDirectories);
        foreach (var path in paths)
        {
            using var model = Model.Load(path);
            var withClass = model.Count(
                element => System.Type.GetType($"SysML2.NET.Core.DTO.Elements.{element.ClassName}") is not null);
            Check.Equal(withClass, model.ToObjects(lenient, includeDerived: true).Count);
        }
    }

    public static void WhatDoesNotFitIsAnErrorThatNamesItsPlace()
    {
        const string Id = "7c9b0000-0000-4000-8000-000000000001";
        SysmlException Failure(string className, string members)
        {
            using var model = FromJson($$"""{"@type": "{{className}}", "@id": "{{Id}}" {{members}}}""");
            return Check.Throws<SysmlException>(() => model.ToObjects(Bridge));
        }

        foreach (var value in new[] { "3000000000", "99999999999999999999", "null", "\"four\"" })
        {
            var failure = Failure("LiteralInteger", $", \"value\": {value}");
            Check.Equal((SysmlErrorKind.DoesNotFit, Id, "value"), (failure.Kind, failure.Element, failure.Property));
        }

        Check.Equal(SysmlErrorKind.DoesNotFit, Failure("LiteralRational", ", \"value\": 1e400").Kind);
        var byName = Failure("Package", """, "ownedRelationship": [{"@id": "m"}, {"@ref": "A::B"}]""");
        Check.Equal((SysmlErrorKind.DoesNotFit, "ownedRelationship"), (byName.Kind, byName.Property));
        var unknown = Failure("Gad\\u001bget", "");
        Check.True(unknown is UnknownNameException { Element: Id } && !unknown.Message.Contains('\u001b'));
    }

    public static void TheNilUuidGivesAnEmptyGuidHoweverItIsWritten()
    {
        using var model = FromJson($$"""
            {"@type": "Package", "@id": "p", "owningRelationship": {"@id": "{{Guid.Empty}}", "@type": "Membership"},
             "ownedRelationship": [{"@id": "{{Guid.Empty}}"}]}
            """);
        var package = (Package)model.ToObjects(Bridge).Single();
        Check.Equal((Guid.Empty, Guid.Empty), (package.OwningRelationship, package.OwnedRelationship.Single()));
    }

    public static void AClassMayInheritAndLackProperties()
    {
        using var model = Model.Load(Drone);
        var bridge = new Bridge<Named>([typeof(PartDefinition)]) { SkipMissingClasses = true };
        Check.Sequence(
            model.Where(element => element.ClassName == "PartDefinition").Select(element => element.DeclaredName),
            model.ToObjects(bridge).Select(named => named.DeclaredName));
        Check.Throws<ArgumentException>(() => new Bridge<IData>([typeof(PartDefinition)]));
        Check.Throws<ArgumentException>(() => new Bridge<IData>(typeof(IData).Assembly, "SysML2.NET.Core.DT"));
        var cancelled = new CancellationToken(canceled: true);
        Check.Throws<OperationCanceledException>(() => model.ToObjects(bridge, cancellationToken: cancelled));
    }

    public static async Task TheDeSerializerReadsElementsAndPassesRecordsOnWhole()
    {
        IDeSerializer deSerializer = new SysmlioDeSerializer();
        async Task<IEnumerable<IData>[]> ReadInEveryWay(byte[] bytes) =>
        [
            deSerializer.DeSerialize(new MemoryStream([1, .. bytes]) { Position = 1 }, default, default, false),
            deSerializer.DeSerialize(new Trickle(bytes), default, default, false),
            await deSerializer.DeSerializeAsync(new MemoryStream(bytes), default, default, false, default),
            await deSerializer.DeSerializeAsync(new Trickle(bytes), default, default, false, default),
        ];

        Check.True((await ReadInEveryWay(Parts(3))).All(objects => objects.OfType<PartUsage>().Count() == 3));
        Check.True((await ReadInEveryWay("[]"u8.ToArray())).All(objects => !objects.Any()));
        var export = """[{"payload": {"@type": "Package", "@id": "p"}, "identity": {"@id": "p"}}]"""u8.ToArray();
        Check.True((await ReadInEveryWay(export)).All(objects => objects.Single() is Package));
        await Check.ThrowsAsync<ReadException>(() => ReadInEveryWay("<html></html>"u8.ToArray()));

        var longText = new string('x', 200_000);
        string[] replies =
        [
            """{"@id": "a", "@type": "Project", "name": "Drone"}""",
            """[{"@type": "Package", "@id": "p"}, {"@type": "Commit", "@id": "c"}]""",
            """[{"payload": {"@type": "Package", "@id": "p"}, "@type": "DataVersion", "@id": "v"}]""",
            """[{"@type": "Package", "@id": "p"}, {"@type": "sysml:DataVersion", "payload": {"@id": "q"}}]""",
            $$"""{"payload": {"@type": "Comment", "@id": "p", "body": "{{longText}}"}, "@type": "DataVersion"}""",
            """{"@type": "Commit", "change": [{"payload": {"@type": "Package", "@id": "p"}}]}""",
            """[{"@type": "Package", "@id": "p"}, {"identity": {"@id": "p"}, "payload": null}]""",
            """{"@type": "Error", "description": "no such project"}""",
        ];
        foreach (var reply in replies)
        {
            var results = await ReadInEveryWay(Encoding.UTF8.GetBytes(reply));
            Check.True(results.All(objects => objects.Single() is Received received && received.Text == reply));
        }
    }

    public static void TheDeSerializerLogsWhatItDidNotUnderstand()
    {
        using var log = new Log();
        var deSerializer = new SysmlioDeSerializer(log);
        var json = """{"@type": "Membership", "@id": "m", "visibility": "secret"}"""u8.ToArray();
        var objects = ((IDeSerializer)deSerializer).DeSerialize(new MemoryStream(json), default, default, false);
        Check.True(objects.Single() is Membership);
        Check.True(log.Lines.Single().StartsWith("Warning unknown-literal", StringComparison.Ordinal));
        Check.True(deSerializer.HasLogging);
    }

    private sealed class Log : ILoggerFactory, ILogger
    {
        public List<string> Lines { get; } = [];

        void ILogger.Log<TState>(
            LogLevel level, EventId id, TState state, Exception? error, Func<TState, Exception?, string> format) =>
            Lines.Add($"{level} {format(state, error)}");

        public bool IsEnabled(LogLevel logLevel) => true;

        public ILogger CreateLogger(string categoryName) => this;

        IDisposable? ILogger.BeginScope<TState>(TState state) => null;

        public void AddProvider(ILoggerProvider provider) => throw new NotSupportedException();

        public void Dispose() => Lines.Clear();
    }

    private class Named
    {
        public Guid Id { get; private set; }

        public string? DeclaredName { get; init; }
    }

    private sealed class PartDefinition : Named;
}
