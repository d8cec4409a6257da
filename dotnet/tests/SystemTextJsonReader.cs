using System.Text.Json;
using System.Text.Json.Serialization;
using System.Text.Json.Serialization.Metadata;
using SysML2.NET.Common;

namespace Tests;

/// <summary>
/// Fills the generated classes without sysmlio, for the tests to compare with and the benchmark to race.
/// </summary>
internal static class SystemTextJsonReader
{
    private static readonly JsonSerializerOptions Options = new()
    {
        PropertyNamingPolicy = JsonNamingPolicy.CamelCase,
        Converters = { new ReferenceConverter(), new JsonStringEnumConverter() },
        TypeInfoResolver = new DefaultJsonTypeInfoResolver { Modifiers = { Adapt } },
    };

    public static List<IData> Read(byte[] json) => JsonSerializer.Deserialize<List<IData>>(json, Options)!;

    /// <summary>The class and every stored property of an object, as text to compare.</summary>
    public static string Describe(IData data) => JsonSerializer.Serialize(data, Options);

    private static void Adapt(JsonTypeInfo type)
    {
        if (type.Type == typeof(IData))
        {
            type.PolymorphismOptions = new() { TypeDiscriminatorPropertyName = "@type" };
            var classes = typeof(IData).Assembly.GetTypes();
            foreach (var metaclass in classes.Where(candidate => candidate.Namespace == "SysML2.NET.Core.DTO.Elements"))
            {
                type.PolymorphismOptions.DerivedTypes.Add(new(metaclass, metaclass.Name));
            }
        }

        foreach (var property in type.Properties.ToList())
        {
            if (property.Set is null)
            {
                type.Properties.Remove(property);
            }
            else if (property.Name == "id")
            {
                property.Name = "@id";
            }
        }
    }

    /// <summary>Reads a UUID, alone or as <c>{"@id": …}</c>.</summary>
    private sealed class ReferenceConverter : JsonConverter<Guid>
    {
        public override Guid Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options)
        {
            if (reader.TokenType == JsonTokenType.String)
            {
                return reader.GetGuid();
            }

            reader.Read();
            reader.Read();
            var id = reader.GetGuid();
            reader.Read();
            return id;
        }

        public override void Write(Utf8JsonWriter writer, Guid value, JsonSerializerOptions options) =>
            writer.WriteStringValue(value);
    }
}
