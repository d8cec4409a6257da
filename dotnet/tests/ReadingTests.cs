using System.Numerics;
using System.Reflection;
using System.Text.Json;
using Sysmlio;
using Sysmlio.Views;
using static Tests.Inputs;

namespace Tests;

internal static class ReadingTests
{
    public static void ViewsFollowTheMetamodel()
    {
        using var model = Model.Load(Drone);
        var rotors = (PartUsage)model.Find("SurveyDrone::Drone::rotors")!;
        Check.Equal(("part rotors : Rotor [4]", "part", "PartUsage"), (rotors.Label, rotors.Keyword, rotors.ClassName));
        Check.True(rotors is Feature and ItemUsage and not Definition && rotors.IsA("Usage") && !rotors.IsA("Package"));
        Check.Equal("Rotor", rotors.PartDefinition.Resolved().Single().Name);
        Check.True(rotors.Owner?.Element == rotors.Parent && rotors.Parent!.Children().Contains(rotors));
        Check.True(rotors.IsUnique && rotors.Direction is null && rotors.AliasIds.Count == 0);
        Check.Equal(VisibilityKind.Public, rotors.OwningMembership?.Element?.Visibility);
        Check.True(model.Get(rotors.Id) == rotors && model.All<PartUsage>().Contains(rotors));
        Check.Equal(rotors.Id.ToString(), rotors.IdText);
        Check.True(rotors.Supertypes().Resolved().Single().Incoming().Any(use => use.Element.Parent == rotors));
        Check.Equal(model.Count, model.Counts().Values.Sum());
        Check.Equal("SurveyDrone", model.Outline().Single().Name);
    }

    public static void EveryAccessorOfEveryMetaclassAgreesWithGet()
    {
        using var model = Model.Load(Data("models/every-class.json"));
        static string Shown(object? value) => value switch
        {
            System.Collections.IEnumerable items and not string => string.Join(",", items.Cast<object>().Select(Shown)),
            Enum literal => literal.ToString().ToLowerInvariant(),
            _ => $"{value}",
        };

        foreach (var element in model.DistinctBy(element => element.ClassName))
        {
            var accessors = element.GetType().GetInterfaces().SelectMany(view => view.GetProperties())
                .Where(accessor => !accessor.GetMethod!.IsAbstract)
                .ToLookup(accessor => JsonNamingPolicy.CamelCase.ConvertName(accessor.Name));
            Check.True(element.Properties().Keys.All(accessors.Contains));
            foreach (var accessor in accessors.SelectMany(namesakes => namesakes))
            {
                object? Read() => accessor.GetValue(element, BindingFlags.DoNotWrapExceptions, null, null, null);
                var expected = element.Get(JsonNamingPolicy.CamelCase.ConvertName(accessor.Name));
                if (expected is NotAvailable)
                {
                    Check.Throws<NotAvailableException>(Read);
                }
                else
                {
                    Check.Equal(Shown(expected), Shown(Read()));
                }
            }
        }
    }

    public static void AReferenceOutOfTheModelHasAName()
    {
        using var model = Model.Load(Drone);
        var type = ((Feature)model.Lookup("voltage")).Type.Single();
        Check.True(!type.IsResolved && type.Element is null && model.Unresolved().Contains(type.IdText));
        Check.Equal("ScalarValues::Real", type.LibraryName);
        Check.Equal(Guid.Parse("14c0aa22-5489-59b5-b438-ded26e83ba31"), type.Id);
        Check.True(type == ((Feature)model.Lookup("voltage")).Type.Single());
    }

    public static void NoValueIsInvented()
    {
        using var model = FromJson("""
            [{"@type": "LiteralInteger", "@id": "null", "value": null},
             {"@type": "LiteralInteger", "@id": "huge", "value": 99999999999999999999,
              "ownedRelationship": [{"@id": "gone"}]},
             {"@type": "LiteralRational", "@id": "real", "value": 0.62},
             {"@type": "Gadget", "@id": "new", "declaredName": "a\u0000б😀", "extra": {"k": [1]}},
             {"@type": "Package"}]
            """);
        Check.Equal(null, ((LiteralInteger)model.Get("null")!).Value);
        Check.Equal(0.62, ((LiteralRational)model.Get("real")!).Value);
        var huge = (LiteralInteger)model.Get("huge")!;
        Check.Equal(SysmlErrorKind.DoesNotFit, Check.Throws<SysmlException>(() => huge.Value).Kind);
        Check.Equal<object?>(BigInteger.Parse("99999999999999999999", provider: null), huge.Get("value"));
        var missing = Check.Throws<NotAvailableException>(() => huge.InheritedFeature);
        Check.Equal(("huge", "inheritedFeature"), (missing.Element, missing.Property));
        Check.True(missing.Message.Contains("it needs `gone`") && huge.Get("inheritedFeature") is NotAvailable);

        var gadget = model.Lookup("a\0б😀");
        Check.Equal(("Gadget", "a\0б😀"), (gadget.ClassName, gadget.Name));
        Check.Equal(1, ((JsonElement)gadget.Get("extra")!).GetProperty("k")[0].GetInt32());
        Check.True(gadget.Id != Guid.Empty && model.Get(gadget.Id) == gadget && model.Get(Guid.Empty) is null);
        Check.Equal((Guid.Empty, null), (model.Last().Id, model.Last().IdText));
    }

    public static void AWrongNameGetsASuggestion()
    {
        using var model = Model.Load(Drone);
        Check.True(Check.Throws<UnknownNameException>(() => model.All("PartUsge")).Message.Contains("PartUsage"));
        Check.True(Check.Throws<UnknownNameException>(() => model.Lookup("rotrs")).Message.Contains("rotor"));
        Check.True(Check.Throws<UnknownNameException>(() => model.First().Get("nmae")).Message.Contains("name"));
        Check.True(model.Find("Absent") is null && model.Get("absent") is null);
        Check.Throws<ArgumentNullException>(() => model.Find(null!));
    }

    public static void SearchesAndTablesGiveElements()
    {
        using var model = Model.Load(Drone);
        Check.True(model.Search("ROTORS").Contains(model.Lookup("rotors")));
        var table = model.Table("PartUsage", ["name", "owner", "isUnique"], start: 1, count: 1);
        Check.Sequence(["name", "owner", "isUnique"], table.Columns);
        Check.Equal("propeller|SurveyDrone::Components::Rotor|True", string.Join("|", table.Rows.Single()));
        Check.Equal(model.Count, model.Table().Rows.Count);
    }

    public static void CheckDiffAndCommitGiveTypedResults()
    {
        using var older = FromJson("""
            [{"@type": "Package", "@id": "p", "declaredName": "A"}, {"@type": "Package", "@id": "q", "x": 1}]
            """);
        using var newer = FromJson("""
            [{"@type": "Package", "@id": "p", "declaredName": "B"}, {"@type": "Package", "@id": "r", "declaredName": 1}]
            """);
        var finding = newer.Check().Findings.Single(finding => finding.Severity == Severity.Error);
        Check.Equal(
            ("wrong-kind", "Package", "declaredName", "r"),
            (finding.Code, finding.ClassName, finding.Property, finding.Elements[0]));
        Check.Equal("unknown-key", older.Warnings().Single().Code);

        var diff = older.Diff(newer);
        Check.Equal(("r", "q"), (diff.Added.Single().Id, diff.Removed.Single().Id));
        Check.Equal("B", diff.Changed.Single().Properties.Single().After.GetString());
        Check.Equal("1 added, 1 removed, 1 changed", diff.ToString());
        Check.Equal("declaredName: \"A\" -> \"B\"", diff.Changed[0].Properties[0].ToString());
        Check.Equal(0, older.Diff(newer, Matching.Name).Changed.Count(change => change.Id == "p"));
        using var applied = Model.Load([Written(older), older.Commit(newer)]);
        Check.True(applied.Diff(newer).IsEmpty && !diff.IsEmpty);
        Check.True(older.CommitWarnings(newer).Any(warning => warning.Code == "id-not-uuid"));
        Check.True(older.CommitWarnings().Any(warning => warning.Code == "id-not-uuid"));
    }

    public static async Task SavingFollowsTheExtensionAndAFailureLeavesNoFile()
    {
        using var model = Model.Load(Drone);
        var folder = Directory.CreateTempSubdirectory();
        var path = Path.Combine(folder.FullName, "drone.msgpack.gz");
        model.Save(path);
        Check.Sequence(Written(model, new() { Format = ModelFormat.MessagePack }), Unzipped(path));
        using var awaited = new MemoryStream();
        var options = new WriteOptions { Properties = PropertySet.Stored, Pretty = true, Sort = true };
        await model.WriteAsync(awaited, options);
        Check.Sequence(Written(model, options), awaited.ToArray());
        Check.True(awaited.Length > Written(model, options with { Pretty = false }).Length);

        Task SaveAs(string name) => Task.Run(() => model.Save(Path.Combine(folder.FullName, name)));
        await Check.ThrowsAsync<UnknownNameException>(() => SaveAs("drone.txt"));
        var failure = await Check.ThrowsAsync<SysmlException>(() => SaveAs("absent/drone.json"));
        Check.Equal(SysmlErrorKind.Io, failure.Kind);
        Check.Equal(1, folder.GetFileSystemInfos().Length);
        folder.Delete(recursive: true);
    }

    public static void EveryFileOfTheCorpusLoadsWithItsCountAndCanBeRead()
    {
        var rows = File.ReadLines(Data("corpus/SOURCES.tsv")).Skip(1).Select(line => line.Split('\t'));
        foreach (var row in rows)
        {
            using var model = Model.Load(Data($"corpus/{row[0]}"));
            var readCount = model.Count(element => element.Properties().Count > 0 && element.Label.Length > 0);
            Check.Equal(row[1], $"{readCount}");
        }
    }
}
