// SPDX-License-Identifier: Apache-2.0
pragma solidity 0.8.30;

import {ERC721} from "@openzeppelin/contracts/token/ERC721/ERC721.sol";
import {ERC721URIStorage} from "@openzeppelin/contracts/token/ERC721/extensions/ERC721URIStorage.sol";
import {ECDSA} from "@openzeppelin/contracts/utils/cryptography/ECDSA.sol";
import {EIP712} from "@openzeppelin/contracts/utils/cryptography/EIP712.sol";
import {SignatureChecker} from "@openzeppelin/contracts/utils/cryptography/SignatureChecker.sol";

/// The ERC-8004 identity registry, for tests. An indexer depends on the order of its logs and on its counter's slot.
contract IdentityRegistry is ERC721URIStorage, EIP712 {
    struct MetadataEntry {
        string metadataKey;
        bytes metadataValue;
    }

    /// @custom:storage-location erc7201:erc8004.identity.registry
    struct Agents {
        uint256 nextId;
        mapping(uint256 agentId => mapping(string key => bytes)) metadata;
    }

    event Registered(uint256 indexed agentId, string agentURI, address indexed owner);
    event URIUpdated(uint256 indexed agentId, string newURI, address indexed updatedBy);
    event MetadataSet(
        uint256 indexed agentId, string indexed indexedMetadataKey, string metadataKey, bytes metadataValue
    );

    string private constant WALLET_KEY = "agentWallet";
    uint256 private constant LONGEST_CONSENT = 5 minutes;
    bytes32 private constant CONSENT =
        keccak256("AgentWalletSet(uint256 agentId,address newWallet,address owner,uint256 deadline)");

    modifier onlyController(uint256 agentId) {
        require(isAuthorizedOrOwner(msg.sender, agentId), "not the owner or an operator");
        _;
    }

    constructor() ERC721("", "") EIP712("ERC8004IdentityRegistry", "1") {}

    // Only the code is moved to the registry's address, so nothing may rest on storage that a constructor wrote.
    function name() public pure override returns (string memory) {
        return "AgentIdentity";
    }

    function symbol() public pure override returns (string memory) {
        return "AGENT";
    }

    function getVersion() external pure returns (string memory) {
        return "2.0.0";
    }

    function register() external returns (uint256 agentId) {
        agentId = mintNext();
        announce(agentId, "");
    }

    function register(string memory agentURI) public returns (uint256 agentId) {
        agentId = mintNext();
        _setTokenURI(agentId, agentURI);
        announce(agentId, agentURI);
    }

    function register(string memory agentURI, MetadataEntry[] memory metadata) external returns (uint256 agentId) {
        agentId = register(agentURI);
        for (uint256 i = 0; i < metadata.length; i++) {
            storeUnreserved(agentId, metadata[i].metadataKey, metadata[i].metadataValue);
        }
    }

    function setAgentURI(uint256 agentId, string memory newURI) external onlyController(agentId) {
        _setTokenURI(agentId, newURI);
        emit URIUpdated(agentId, newURI, msg.sender);
    }

    function setMetadata(uint256 agentId, string memory key, bytes memory value) external onlyController(agentId) {
        storeUnreserved(agentId, key, value);
    }

    function setAgentWallet(uint256 agentId, address newWallet, uint256 deadline, bytes memory signature)
        external
        onlyController(agentId)
    {
        require(newWallet != address(0), "no wallet");
        require(block.timestamp <= deadline, "deadline passed");
        require(deadline <= block.timestamp + LONGEST_CONSENT, "deadline too far ahead");
        bytes32 digest =
            _hashTypedDataV4(keccak256(abi.encode(CONSENT, agentId, newWallet, ownerOf(agentId), deadline)));
        // The key comes first, so that a wallet delegated to code without ERC-1271 can still consent.
        (address signer,,) = ECDSA.tryRecover(digest, signature);
        require(
            signer == newWallet || SignatureChecker.isValidERC1271SignatureNow(newWallet, digest, signature),
            "not signed by the new wallet"
        );
        store(agentId, WALLET_KEY, abi.encodePacked(newWallet));
    }

    function unsetAgentWallet(uint256 agentId) external onlyController(agentId) {
        store(agentId, WALLET_KEY, "");
    }

    function getAgentWallet(uint256 agentId) external view returns (address) {
        return address(bytes20(agents().metadata[agentId][WALLET_KEY]));
    }

    function getMetadata(uint256 agentId, string memory key) external view returns (bytes memory) {
        return agents().metadata[agentId][key];
    }

    function isAuthorizedOrOwner(address spender, uint256 agentId) public view returns (bool) {
        return _isAuthorized(ownerOf(agentId), spender, agentId);
    }

    /// Every transfer but the mint clears the wallet, and logs that before the Transfer.
    function _update(address to, uint256 agentId, address auth) internal override returns (address) {
        if (_ownerOf(agentId) != address(0)) {
            store(agentId, WALLET_KEY, "");
        }
        return super._update(to, agentId, auth);
    }

    /// The wallet is stored before the mint calls a receiver back, and logged only afterwards.
    function mintNext() private returns (uint256 agentId) {
        agentId = agents().nextId++;
        agents().metadata[agentId][WALLET_KEY] = abi.encodePacked(msg.sender);
        _safeMint(msg.sender, agentId);
    }

    function announce(uint256 agentId, string memory agentURI) private {
        emit Registered(agentId, agentURI, msg.sender);
        emit MetadataSet(agentId, WALLET_KEY, WALLET_KEY, abi.encodePacked(msg.sender));
    }

    function storeUnreserved(uint256 agentId, string memory key, bytes memory value) private {
        require(keccak256(bytes(key)) != keccak256(bytes(WALLET_KEY)), "reserved key");
        store(agentId, key, value);
    }

    function store(uint256 agentId, string memory key, bytes memory value) private {
        agents().metadata[agentId][key] = value;
        emit MetadataSet(agentId, key, key, value);
    }

    function agents() private pure returns (Agents storage state) {
        bytes32 slot =
            keccak256(abi.encode(uint256(keccak256("erc8004.identity.registry")) - 1)) & ~bytes32(uint256(0xff));
        assembly ("memory-safe") {
            state.slot := slot
        }
    }
}
