// The standard security handler (ISO 32000-2, 7.6), with qpdf's key and its RC4, AES and MD5.
#include "io/pdf/module/cipher.hpp"

#include "io/pdf/module/tokens.hpp"

namespace gpuimg::pdf {
namespace {

using Bytes = std::vector<uint8_t>;
using Method = QPDF::encryption_method_e;

constexpr size_t kBlock = QPDFCryptoImpl::rijndael_buf_size;

Bytes encrypt_rc4(const Bytes &key, std::span<const uint8_t> data) {
  const std::shared_ptr<QPDFCryptoImpl> crypto = QPDFCryptoProvider::getImpl();
  Bytes bytes(data.begin(), data.end());
  crypto->RC4_init(key.data(), static_cast<int>(key.size()));
  crypto->RC4_process(bytes.data(), bytes.size(), bytes.data());
  crypto->RC4_finalize();
  return bytes;
}

// A random first block, then the data in CBC mode, padded to whole blocks.
Bytes encrypt_aes(const Bytes &key, std::span<const uint8_t> data) {
  const std::shared_ptr<QPDFCryptoImpl> crypto = QPDFCryptoProvider::getImpl();
  const size_t padding = kBlock - data.size() % kBlock;
  std::array<uint8_t, kBlock> chain{};
  QUtil::initializeWithRandomBytes(chain.data(), kBlock);
  Bytes bytes(kBlock + data.size() + padding, static_cast<uint8_t>(padding));
  std::copy(data.begin(), data.end(), std::copy(chain.begin(), chain.end(), bytes.begin()));
  crypto->rijndael_init(true, key.data(), key.size(), true, chain.data());
  for (size_t at = kBlock; at < bytes.size(); at += kBlock) {
    std::array<uint8_t, kBlock> plain{};
    std::copy_n(&bytes[at], kBlock, plain.begin());
    crypto->rijndael_process(plain.data(), &bytes[at]);
  }
  crypto->rijndael_finalize();
  return bytes;
}

// The token that follows the name `key`, at any depth of a dictionary's entries.
std::string token_after(std::string_view entries, std::string_view key) {
  Tokens tokens(entries);
  for (Token token = tokens.next(); token.kind != Token::Kind::end; token = tokens.next()) {
    if (token.text == key) {
      return std::string(tokens.next().text);
    }
  }
  return {};
}

class Cipher : public PdfCipher {
 public:
  explicit Cipher(ParsedFile &file) {
    constexpr int kFirstWithFilters = 4;
    int revision = 0;
    int permissions = 0;
    int version = 0;
    file.qpdf.isEncrypted(revision, permissions, version, streams_, strings_, attachments_);
    if (version < kFirstWithFilters) {
      streams_ = strings_ = attachments_ = QPDF::e_rc4;
    }
    const std::string key = file.qpdf.getEncryptionKey();
    key_.assign(key.begin(), key.end());
    const Object dictionary = entry(file.qpdf.getTrailer(), "/Encrypt");
    dictionary_ = resolved_text(dictionary, file.limits);
    Object covers_metadata = entry(dictionary, "/EncryptMetadata");
    has_plain_metadata_ =
        version >= kFirstWithFilters && covers_metadata.isBool() && !is_true(covers_metadata);
  }

  [[nodiscard]] std::string dictionary() const override { return dictionary_; }

  [[nodiscard]] std::string encrypt_strings(PdfObjectId id, std::string_view text) const override {
    std::string encrypted;
    size_t done = 0;
    Tokens tokens(text);
    for (Token token = tokens.next(); token.kind != Token::Kind::end; token = tokens.next()) {
      if (token.kind == Token::Kind::string) {
        const std::string plain = token.value();
        const Bytes bytes = encrypt(strings_, id, Bytes(plain.begin(), plain.end()));
        encrypted.append(text.substr(done, tokens.offset_of(token) - done));
        encrypted.append(hex_string(std::string(bytes.begin(), bytes.end())));
        done = tokens.offset_of(token) + token.text.size();
      }
    }
    return encrypted.append(text.substr(done));
  }

  [[nodiscard]] Bytes encrypt_stream(PdfObjectId id, std::string_view entries,
                                     std::span<const uint8_t> data) const override {
    return encrypt(method_for(entries), id, data);
  }

 private:
  // A stream may name a /Crypt filter of its own, which is /Identity unless it is an attachment's.
  [[nodiscard]] Method method_for(std::string_view entries) const {
    if (!token_after(entries, "/Crypt").empty()) {
      const std::string filter = token_after(entries, "/Name");
      return filter.empty() || filter == "/Identity" ? QPDF::e_none : attachments_;
    }
    return has_plain_metadata_ && token_after(entries, "/Type") == "/Metadata" ? QPDF::e_none : streams_;
  }

  [[nodiscard]] Bytes encrypt(Method method, PdfObjectId id, std::span<const uint8_t> data) const {
    switch (method) {
      case QPDF::e_none:
        return {data.begin(), data.end()};
      case QPDF::e_rc4:
        return encrypt_rc4(object_key(id, ""), data);
      case QPDF::e_aes:
        return encrypt_aes(object_key(id, "sAlT"), data);
      case QPDF::e_aesv3:
        return encrypt_aes(key_, data);
      default:
        fail(GPUIMG_ERROR_UNSUPPORTED, "the PDF is encrypted by an unknown method, which cannot be kept");
    }
  }

  [[nodiscard]] Bytes object_key(PdfObjectId id, std::string_view salt) const {
    Bytes seed = key_;
    for (const int64_t byte :
         {id.number, id.number >> 8, id.number >> 16, int64_t{id.generation}, int64_t{id.generation >> 8}}) {
      seed.push_back(static_cast<uint8_t>(byte));
    }
    const size_t length = std::min(seed.size(), kBlock);
    seed.insert(seed.end(), salt.begin(), salt.end());
    Bytes digest(sizeof(QPDFCryptoImpl::MD5_Digest));
    const std::shared_ptr<QPDFCryptoImpl> crypto = QPDFCryptoProvider::getImpl();
    crypto->MD5_init();
    crypto->MD5_update(seed.data(), seed.size());
    crypto->MD5_finalize();
    crypto->MD5_digest(digest.data());
    digest.resize(length);
    return digest;
  }

  Bytes key_;
  std::string dictionary_;
  Method streams_ = QPDF::e_none;
  Method strings_ = QPDF::e_none;
  Method attachments_ = QPDF::e_none;
  bool has_plain_metadata_ = false;
};

}  // namespace

std::unique_ptr<PdfCipher> make_cipher(ParsedFile &file) {
  return file.qpdf.isEncrypted() ? std::make_unique<Cipher>(file) : nullptr;
}

}  // namespace gpuimg::pdf
